package dev.rankwire.agent;

import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.spawn.SpawnedGroups;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.AboutGroups;
import dev.rankwire.pmi.protocol.LinkMessage.AboutMpirun;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Failed;
import dev.rankwire.pmi.protocol.LinkMessage.Join;
import dev.rankwire.pmi.protocol.LinkMessage.Left;
import dev.rankwire.pmi.protocol.LinkMessage.Lost;
import dev.rankwire.pmi.protocol.LinkMessage.Name;
import dev.rankwire.pmi.protocol.LinkMessage.Start;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Waiting;
import dev.rankwire.pmi.protocol.NameService;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What pod 0's agent does for the whole attempt: it says when ranks start, which failure came
 * first, and when all is over. It also keeps a second copy of the keys and barriers, so that a
 * running job needs no server.
 */
final class LeaderAgent {
  /**
   * A rank may abort only because another has died, whose report is still on its way. So an abort
   * is provisional for this long, and a crash that is reported meanwhile comes first. An exit is
   * provisional too while some pod's link has no connection. If that link is still down after the
   * delay, its loss is the first failure.
   */
  private static final Duration PROVISIONAL_DELAY = Duration.ofMillis(500);

  private final JobShape shape;
  private final EventLoop loop;
  private final KeySpace keys;
  private final SpawnedGroups groups;
  private final NameService names = new NameService();
  private final Map<Integer, Link> links = new HashMap<>();
  private final SortedMap<Integer, String> addresses = new TreeMap<>();
  private final SequencedMap<Integer, Failure> lostRanks = new LinkedHashMap<>();
  private final BitSet done = new BitSet();
  private @Nullable Left earliestExit;
  private int latestBarrier;
  private @Nullable Failure provisionalFailure;
  private @Nullable Failure firstFailure;
  private boolean ended;

  LeaderAgent(JobShape shape, EventLoop loop) {
    this.shape = shape;
    this.loop = loop;
    keys = new KeySpace(shape.pods(), this::send);
    groups = new SpawnedGroups(shape, loop, this::send);
  }

  Link.Listener listenerFor(int pod) {
    return new Link.Listener() {
      @Override
      public void opened(Link link) {
        links.put(pod, link);
        if (firstFailure != null) {
          link.send(new Stop(firstFailure));
        }
        if (ended) {
          sendEnd(pod, link);
        }
      }

      @Override
      public void received(LinkMessage message) {
        accept(pod, message);
      }

      @Override
      public void closed(String reason) {
        lost(pod, reason);
      }
    };
  }

  private void accept(int pod, LinkMessage message) {
    switch (message) {
      case Join(String address) -> join(pod, address);
      case Name request -> send(pod, names.answer(request));
      case Left left -> checkBarrier(left, latestBarrier);
      case Waiting(int barrier) -> checkBarrier(earliestExit, barrier);
      case Failed(Failure failure) -> considerFailure(failure);
      case Call call -> send(call.to(), call);
      case AboutMpirun about -> send(about.to(), about);
      case AboutGroups about -> groups.accept(pod, about, addresses.values());
      case Lost(Failure failure) -> rankLost(failure);
      case Done _ -> finish(pod);
      default -> keys.accept(pod, message);
    }
  }

  private void join(int pod, String address) {
    if (addresses.put(pod, address) == null
        && addresses.size() == shape.pods()
        && firstFailure == null) {
      broadcast(new Start(List.copyOf(addresses.values())));
    }
  }

  /** A barrier that a departed rank never entered would hold the others for ever. */
  private void checkBarrier(@Nullable Left left, int barrier) {
    latestBarrier = Math.max(latestBarrier, barrier);
    if (left != null && (earliestExit == null || left.barriers() < earliestExit.barriers())) {
      earliestExit = left;
    }
    if (earliestExit != null && earliestExit.barriers() < latestBarrier) {
      int rank = earliestExit.rank();
      String cause =
          earliestExit.barriers() == 0
              ? "exited without calling MPI_Init, and the other ranks are waiting for it"
              : "exited while the other ranks are waiting for it";
      considerFailure(
          lostRanks.getOrDefault(
              rank, new Failure(Kind.EXITED, shape.podOf(rank), rank, 1, cause)));
    }
  }

  /** A job with no survivor has failed, by its first death. */
  private void rankLost(Failure failure) {
    lostRanks.put(failure.rank(), failure);
    if (groups.areAllRanks(lostRanks.keySet())) {
      failAttempt(lostRanks.firstEntry().getValue());
    } else if (firstFailure == null) {
      broadcast(new Lost(failure));
      groups.rankLost(failure);
    }
  }

  private void considerFailure(Failure failure) {
    boolean repeatsProvisional =
        provisionalFailure != null
            && failure.pod() == provisionalFailure.pod()
            && failure.rank() == provisionalFailure.rank();
    boolean mayBeConsequence =
        failure.kind() == Kind.ABORTED
            || (failure.kind() == Kind.EXITED && interruptedPod().isPresent());
    if (!mayBeConsequence && !repeatsProvisional) {
      failAttempt(failure);
    } else if (provisionalFailure == null) {
      provisionalFailure = failure;
      loop.after(PROVISIONAL_DELAY, () -> failAttempt(interruptedPod().orElse(failure)));
    }
  }

  private Optional<Failure> interruptedPod() {
    for (Map.Entry<Integer, Link> link : links.entrySet()) {
      Optional<String> interruption = link.getValue().interruption();
      if (interruption.isPresent()) {
        return Optional.of(lossOf(link.getKey(), interruption.get()));
      }
    }
    return Optional.empty();
  }

  private static Failure lossOf(int pod, String reason) {
    return new Failure(Kind.POD_LOST, pod, Failure.NO_RANK, 1, "lost its link to pod 0: " + reason);
  }

  private void failAttempt(Failure failure) {
    if (firstFailure == null && !ended) {
      firstFailure = failure;
      broadcast(new Stop(failure));
    }
  }

  private void lost(int pod, String reason) {
    failAttempt(lossOf(pod, reason));
    if (pod != 0) {
      links.remove(pod);
      groups.lost(pod);
      finish(pod);
    }
  }

  private void finish(int pod) {
    done.set(pod);
    int busy = done.nextClearBit(0);
    while (busy < shape.pods() && firstFailure != null && !links.containsKey(busy)) {
      busy = done.nextClearBit(busy + 1); // A pod that never joined has no ranks to wait for.
    }
    if (busy >= shape.pods() && !groups.anyRunning() && !ended) {
      if (provisionalFailure != null) {
        failAttempt(provisionalFailure);
      }
      ended = true;
      links.forEach(LeaderAgent::sendEnd);
    }
    // Pod 0 exits after the others have disconnected, so that none reports it as lost.
    if (ended && links.size() == 1) {
      send(0, new End());
    }
  }

  private static void sendEnd(int pod, Link link) {
    if (pod != 0) {
      link.send(new End());
    }
  }

  private void broadcast(LinkMessage message) {
    links.values().forEach(link -> link.send(message));
  }

  private void send(int pod, LinkMessage message) {
    Link link = links.get(pod);
    if (link != null) {
      link.send(message);
    }
  }
}
