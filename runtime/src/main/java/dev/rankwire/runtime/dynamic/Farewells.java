package dev.rankwire.runtime.dynamic;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a rank from ending while a process of another group may still need it. A communicator that
 * spans groups ends with one barrier, which each member enters when it frees, disconnects or
 * finalizes, whichever comes first. So members need not agree on how they part, and a free does not
 * wait. The caller holds the progress lock.
 */
public final class Farewells {
  /** A process that has ended takes no notice, and a link to it fails only much later. */
  private static final long NOTICE_PATIENCE_NANOS = Duration.ofSeconds(10).toNanos();

  /** {@code silent} says that this rank sent nothing on the communicator before the barrier. */
  private record Farewell(Membership membership, Schedule barrier, boolean silent) {}

  private final Progress progress;
  private final Messenger messenger;
  private final Set<Membership> connected = new LinkedHashSet<>();
  private final List<Farewell> underWay = new ArrayList<>();

  public Farewells(Progress progress, Messenger messenger) {
    this.progress = progress;
    this.messenger = messenger;
  }

  public void add(Membership made) {
    if (made.spansGroups()) {
      connected.add(made);
    }
  }

  /** For a free. */
  public void start(Membership membership) {
    underWay.removeIf(farewell -> farewell.barrier().isDone() && finish(farewell));
    if (connected.contains(membership)) {
      underWay.add(enter(membership));
    }
  }

  /** For a disconnect. */
  public void complete(Membership membership) {
    finish(enter(membership));
  }

  /** For Finalize. */
  public void completeAll() {
    List.copyOf(connected).forEach(this::start);
    underWay.removeIf(this::finish);
    // A revoked communicator has no barrier, and the word of that must not end with this rank.
    long deadline = System.nanoTime() + NOTICE_PATIENCE_NANOS;
    int idle = 0;
    while (!messenger.notices().areGuestsFlushed() && System.nanoTime() - deadline < 0) {
      idle = progress.step(idle);
    }
  }

  private Farewell enter(Membership membership) {
    connected.remove(membership);
    Communicator communicator = membership.communicator();
    boolean silent = communicator.sends() + communicator.collective().sends() == 0;
    Schedule barrier = membership.collectives().barrier();
    barrier.start();
    return new Farewell(membership, barrier, silent);
  }

  /** A member that has gone needs this rank no more, so a failure is as good as a success. */
  private boolean finish(Farewell farewell) {
    int deathsSeen = 0;
    for (int idle = 0; !farewell.barrier().isDone(); idle = progress.step(idle)) {
      if (deathsSeen != messenger.losses().deaths()) {
        deathsSeen = messenger.losses().deaths();
        if (mayBeHalfMade(farewell)) {
          break;
        }
      }
    }
    farewell.barrier().release();
    return true;
  }

  /**
   * A death can fail the making of a communicator on some members only, which then never enter its
   * barrier. Nobody needs a rank to stay for a communicator on which it has sent nothing.
   */
  private boolean mayBeHalfMade(Farewell farewell) {
    Membership membership = farewell.membership();
    return farewell.silent()
        && Stream.of(membership.localPeers(), membership.remotePeers())
            .flatMapToInt(Arrays::stream)
            .anyMatch(messenger.losses()::isDead);
  }
}
