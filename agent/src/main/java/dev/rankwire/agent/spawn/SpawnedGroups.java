package dev.rankwire.agent.spawn;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.AboutGroups;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.InGroup;
import dev.rankwire.pmi.protocol.LinkMessage.Launch;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.LinkMessage.Spawn;
import dev.rankwire.pmi.protocol.LinkMessage.Spawned;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.ProcessGroup;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Pod 0's record of the groups that an attempt has spawned. It places each, holds its keys and
 * barriers, and answers the spawn once every rank has initialized or one never will. The server
 * knows nothing of them.
 */
public final class SpawnedGroups {
  /** An agent keeps a descriptor and the last output of every rank that it has started. */
  static final int MAX_SPAWNED_RANKS = 1 << 16;

  private final class Group {
    final int number;
    final int firstRank = shape.size() + ranksMade;
    final List<Integer> podOfRank;
    final List<Integer> pods;
    final Set<Integer> starting;
    final Set<Integer> running;
    final KeySpace keys;
    final Consumer<String> asker;
    boolean answered;
    boolean whole;

    Group(int number, List<Integer> podOfRank, Consumer<String> asker) {
      this.number = number;
      this.podOfRank = podOfRank;
      this.asker = asker;
      pods = podOfRank.stream().distinct().toList();
      starting = new HashSet<>(pods);
      running = new HashSet<>(pods);
      keys = new KeySpace(pods.size(), (index, message) -> send(pods.get(index), message));
    }

    void send(int pod, LinkMessage message) {
      outbox.send(pod, new InGroup(number, message));
    }

    /** Only the first answer counts. A group that cannot start whole is ended. */
    void answer(String obstacle) {
      if (!answered) {
        answered = true;
        whole = obstacle.isEmpty();
        if (whole) {
          ranksOfJob.set(firstRank, firstRank + podOfRank.size());
        } else {
          running.forEach(pod -> send(pod, new End()));
        }
        asker.accept(obstacle);
      }
    }

    /** The parents may still be waiting for the group to call them. */
    void lose(Failure loss) {
      if (whole && loss.rank() >= firstRank && loss.rank() < firstRank + podOfRank.size()) {
        whole = false;
        asker.accept(loss.cause());
      }
    }
  }

  private final EventLoop loop;
  private final KeySpace.Outbox outbox;
  private final JobShape shape;
  private final Map<Integer, Group> groups = new HashMap<>();
  private final Set<Integer> lostPods = new HashSet<>();

  /** The job's own ranks, and those of every spawn that has succeeded. */
  private final BitSet ranksOfJob = new BitSet();

  private int groupsMade;
  private int ranksMade;

  public SpawnedGroups(JobShape shape, EventLoop loop, KeySpace.Outbox outbox) {
    this.shape = shape;
    this.loop = loop;
    this.outbox = outbox;
    ranksOfJob.set(0, shape.size());
  }

  /** Whether any spawned rank may still be running. */
  public boolean anyRunning() {
    return !groups.isEmpty();
  }

  /** Whether these include every rank that the job has had, in any group. */
  public boolean areAllRanks(Set<Integer> ranks) {
    return ranks.size() >= ranksOfJob.cardinality()
        && ranksOfJob.stream().allMatch(ranks::contains);
  }

  /** {@code addresses} are those of the job's pods, in order. */
  public void accept(int pod, AboutGroups message, Collection<String> addresses) {
    switch (message) {
      case Spawn(int request, SpawnRequest what) -> {
        Consumer<String> asker = obstacle -> outbox.send(pod, new Spawned(request, obstacle));
        try {
          launch(what, new SpawnPlacement(List.copyOf(addresses), load(), pod), asker);
        } catch (IllegalArgumentException e) {
          asker.accept(String.valueOf(e.getMessage()));
        }
      }
      case InGroup(int number, LinkMessage inner) -> accept(pod, groups.get(number), inner);
      case Launch _, Spawned _ -> throw new ProtocolException("only pod 0 places a group");
    }
  }

  /** A rank of any group has died, in a job that goes on. */
  public void rankLost(Failure loss) {
    groups.values().forEach(group -> group.lose(loss));
  }

  /** A pod's link is lost. */
  public void lost(int pod) {
    lostPods.add(pod);
    List.copyOf(groups.values()).forEach(group -> leave(group, pod));
  }

  private void accept(int pod, @Nullable Group group, LinkMessage message) {
    if (group == null || !group.running.contains(pod)) {
      throw new ProtocolException("pod " + pod + " has no rank in that process group");
    }
    switch (message) {
      case Started _ -> {
        if (group.starting.remove(pod) && group.starting.isEmpty()) {
          group.answer("");
        }
      }
      case Refused(String reason) -> group.answer(reason);
      case Done _ -> leave(group, pod);
      default -> group.keys.accept(group.pods.indexOf(pod), message);
    }
  }

  private void leave(Group group, int pod) {
    if (group.running.remove(pod) && group.starting.contains(pod)) {
      group.answer("pod " + pod + " is stopping");
    }
    if (group.running.isEmpty()) {
      groups.remove(group.number);
    }
  }

  private void launch(SpawnRequest request, SpawnPlacement placement, Consumer<String> asker) {
    String obstacle = request.obstacle();
    if (!obstacle.isEmpty()) {
      throw new IllegalArgumentException(obstacle);
    }
    if (ranksMade + request.size() > MAX_SPAWNED_RANKS) {
      throw new IllegalArgumentException(
          "an attempt may spawn " + MAX_SPAWNED_RANKS + " processes in all");
    }
    OptionalInt limit = timeoutOf(request);
    List<Integer> pods = placement.of(request);
    int number = ++groupsMade;
    Group group = new Group(number, pods, asker);
    groups.put(number, group);
    Launch launch = new Launch(new ProcessGroup(number, group.firstRank, pods, request));
    ranksMade += request.size();
    group.pods.forEach(pod -> outbox.send(pod, launch));
    limit.ifPresent(
        seconds -> loop.after(Duration.ofSeconds(seconds), () -> timeOut(number, seconds)));
  }

  private void timeOut(int number, int seconds) {
    Group group = groups.get(number);
    if (group != null) {
      group.answer(
          "the new processes did not all call MPI_Init within "
              + seconds
              + " s; the info key timeout sets that time");
    }
  }

  /** None by default: a process that has yet to call Init may be busy, or wait for a debugger. */
  private static OptionalInt timeoutOf(SpawnRequest request) {
    String seconds = request.programs().getFirst().hints().get("timeout");
    if (seconds == null) {
      return OptionalInt.empty();
    } else if (!seconds.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException("the info key timeout must be a number of seconds");
    }
    return OptionalInt.of(Integer.parseInt(seconds));
  }

  private Map<Integer, Integer> load() {
    Map<Integer, Integer> load = new HashMap<>();
    for (int pod = 0; pod < shape.pods(); pod++) {
      load.put(pod, shape.ranksIn(pod));
    }
    for (Group group : groups.values()) {
      group.podOfRank.stream()
          .filter(group.running::contains)
          .forEach(pod -> load.merge(pod, 1, Integer::sum));
    }
    load.keySet().removeAll(lostPods);
    return load;
  }
}
