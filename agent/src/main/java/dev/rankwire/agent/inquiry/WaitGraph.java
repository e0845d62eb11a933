package dev.rankwire.agent.inquiry;

import static java.util.Objects.requireNonNull;

import dev.rankwire.pmi.protocol.CallNames;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import dev.rankwire.pmi.protocol.RankDump.Wait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Who waits for whom, from two looks at every rank. A rank is blocked if it was idle in one call
 * both times and moved no message in between. Any one of the peers with which it has unfinished
 * business is taken to be enough to release it, so a deadlock is never claimed too soon.
 */
final class WaitGraph {
  /** Calls that return at once, or that wait for something other than the job's ranks. */
  private static final Pattern NEVER_BLOCKED =
      Pattern.compile("test.*|i[A-Z].*|imProbe|Win\\.test|accept|connect|join|spawn.*");

  private final NavigableMap<Integer, RankDump> ranks;
  private final Set<Integer> blocked = new TreeSet<>();
  private final Set<Integer> moving = new TreeSet<>();

  WaitGraph(Map<Integer, RankDump> before, NavigableMap<Integer, RankDump> now) {
    ranks = now;
    now.forEach(
        (rank, where) -> {
          RankDump earlier = before.get(rank);
          if (earlier != null
              && answers(earlier)
              && answers(where)
              && earlier.activity() != where.activity()) {
            moving.add(rank);
          } else if (where.equals(earlier) && isIdle(where)) {
            blocked.add(rank);
          }
        });
  }

  NavigableMap<Integer, RankDump> ranks() {
    return ranks;
  }

  RankDump at(int rank) {
    return requireNonNull(ranks.get(rank));
  }

  Set<Integer> blocked() {
    return blocked;
  }

  Set<Integer> moving() {
    return moving;
  }

  /** Whether it will never send or receive again. */
  boolean isFinished(int rank) {
    RankDump where = at(rank);
    return where.state() == State.EXITED
        || where.state() == State.FINALIZED
        || (blocked.contains(rank) && CallNames.inJava(where.call()).equals("Finalize"));
  }

  /** The ranks that it is known to wait for. */
  List<Integer> peersOf(int rank) {
    return at(rank).waits().stream().map(Wait::peer).filter(ranks::containsKey).distinct().toList();
  }

  /** The blocked ranks that no rank which can still act could ever release. */
  Set<Integer> hopeless() {
    Set<Integer> hopeless = new TreeSet<>(blocked);
    hopeless.removeIf(this::isFinished);
    Map<Integer, List<Integer>> waitersFor = new HashMap<>();
    for (int rank : hopeless) {
      peersOf(rank)
          .forEach(peer -> waitersFor.computeIfAbsent(peer, _ -> new ArrayList<>()).add(rank));
    }
    Deque<Integer> able = new ArrayDeque<>();
    for (int rank : ranks.keySet()) {
      if (!isFinished(rank) && (!blocked.contains(rank) || waitsForStranger(rank))) {
        able.add(rank);
      }
    }
    if (!able.isEmpty()) {
      hopeless.stream().filter(this::waitsForAnyone).forEach(able::add);
    }
    able.forEach(hopeless::remove);
    while (!able.isEmpty()) {
      waitersFor.getOrDefault(able.remove(), List.of()).stream()
          .filter(hopeless::remove)
          .forEach(able::add);
    }
    return hopeless;
  }

  /** Ranks among these of which each waits for the next, and the last for the first; or none. */
  List<Integer> cycleAmong(Set<Integer> among) {
    Set<Integer> explored = new HashSet<>();
    for (int start : among) {
      // Depth first and without recursion, since a ring may have every rank in it.
      List<Integer> path = new ArrayList<>();
      Set<Integer> onPath = new HashSet<>();
      if (explored.add(start)) {
        path.add(start);
        onPath.add(start);
      }
      while (!path.isEmpty()) {
        List<Integer> peers = peersOf(path.getLast());
        Optional<Integer> back = peers.stream().filter(onPath::contains).findFirst();
        if (back.isPresent()) {
          return path.subList(path.indexOf(back.get()), path.size());
        }
        Optional<Integer> next =
            peers.stream()
                .filter(peer -> among.contains(peer) && !explored.contains(peer))
                .findFirst();
        if (next.isPresent()) {
          explored.add(next.get());
          path.add(next.get());
          onPath.add(next.get());
        } else {
          onPath.remove(path.removeLast());
        }
      }
    }
    return List.of();
  }

  /** The ranks that hold the blocked ones up, and are not blocked themselves. */
  Set<Integer> stragglers() {
    Set<Integer> awaited = new TreeSet<>();
    blocked.forEach(rank -> awaited.addAll(peersOf(rank)));
    if (blocked.stream().anyMatch(this::waitsForAnyone)) {
      awaited.addAll(ranks.keySet());
    }
    awaited.removeIf(rank -> blocked.contains(rank) || isFinished(rank));
    return awaited;
  }

  private boolean waitsForAnyone(int rank) {
    List<Wait> waits = at(rank).waits();
    return waits.isEmpty() || waits.stream().anyMatch(wait -> wait.peer() == RankDump.ANY);
  }

  private boolean waitsForStranger(int rank) {
    return at(rank).waits().stream().anyMatch(wait -> wait.peer() == RankDump.REMOTE_PEER);
  }

  /** Init waits for the launcher, and so is never seen to be idle. */
  private boolean isIdle(RankDump where) {
    return where.state() == State.WAITING
        ? !NEVER_BLOCKED.matcher(CallNames.inJava(where.call())).matches()
        : where.state() == State.CALLING
            && CallNames.inJava(where.call()).startsWith("Init")
            && ranks.values().stream().anyMatch(other -> other.state() == State.UNINITIALIZED);
  }

  private static boolean answers(RankDump where) {
    return where.state().compareTo(State.OUTSIDE) <= 0;
  }
}
