package dev.rankwire.runtime.dynamic;

import dev.rankwire.runtime.collective.schedule.Schedule;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.recovery.FailedDisconnects;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps a rank from ending while a process of another group may still need it. A communicator that
 * spans groups ends with one barrier, which each member enters when it frees, disconnects or
 * finalizes, whichever comes first. So members need not agree on how they part, and a free does not
 * wait. Where the barrier cannot work, {@link FailedDisconnects} take its place. The caller holds
 * the progress lock.
 */
public final class Disconnects {
  private static final class Disconnect {
    final Membership membership;

    /** Whether this rank sent nothing on the communicator before the barrier. */
    final boolean silent;

    final Schedule barrier;
    boolean announced;

    /** Whether a thread waits for it, which lets other threads in meanwhile. */
    boolean awaited;

    Disconnect(Membership membership) {
      this.membership = membership;
      Communicator communicator = membership.communicator();
      silent = communicator.sends() + communicator.collective().sends() == 0;
      barrier = membership.collectives().barrier();
    }
  }

  private final Progress progress;
  private final Messenger messenger;
  private final FailedDisconnects partings;
  private final Set<Membership> connected = new LinkedHashSet<>();
  private final List<Disconnect> underWay = new ArrayList<>();

  public Disconnects(Progress progress, Messenger messenger, FailedDisconnects partings) {
    this.progress = progress;
    this.messenger = messenger;
    this.partings = partings;
  }

  public void add(Membership made) {
    if (made.spansGroups()) {
      partings.onDisconnect(this::answerPartings);
      connected.add(made);
    }
  }

  /** For a free. */
  public void start(Membership membership) {
    underWay.stream()
        .filter(each -> !each.awaited && each.barrier.isDone())
        .toList()
        .forEach(this::finish);
    if (connected.contains(membership)) {
      enter(membership);
    }
  }

  /** For a disconnect. */
  public void complete(Membership membership) {
    finish(enter(membership));
  }

  /** For Finalize. */
  public void completeAll() {
    List.copyOf(connected).forEach(this::start);
    List.copyOf(underWay).forEach(this::finish);
    // A revoked communicator has no barrier, and the word of that must not end with this rank.
    // A guest that is busy or paused takes it later. The link to one that has ended fails.
    for (int idle = 0; !messenger.controlMessages().areRemoteGroupsFlushed(); ) {
      idle = progress.step(idle);
    }
  }

  private Disconnect enter(Membership membership) {
    connected.remove(membership);
    Disconnect farewell = new Disconnect(membership);
    farewell.barrier.start();
    underWay.add(farewell);
    answer(farewell);
    return farewell;
  }

  /** A member that has gone needs this rank no more, so a failure is as good as a success. */
  private void finish(Disconnect farewell) {
    farewell.awaited = true;
    int deathsSeen = 0;
    for (int idle = 0; !farewell.barrier.isDone(); idle = progress.step(idle)) {
      if (farewell.announced && partings.haveAllDisconnected(farewell.membership)) {
        break;
      }
      if (deathsSeen != messenger.peerFailures().deaths()) {
        deathsSeen = messenger.peerFailures().deaths();
        if (mayBeHalfMade(farewell)) {
          break;
        }
      }
    }
    if (!farewell.barrier.isDone() || farewell.barrier.failure() != null) {
      announce(farewell);
    }
    underWay.remove(farewell);
    farewell.barrier.release();
  }

  private void answerPartings() {
    underWay.forEach(this::answer);
  }

  private void answer(Disconnect farewell) {
    if (partings.hasAnyDisconnected(farewell.membership)) {
      announce(farewell);
    }
  }

  /** A revoke ends every member's barrier by itself. */
  private void announce(Disconnect farewell) {
    if (!farewell.announced && !messenger.isRevoked(farewell.membership.communicator())) {
      farewell.announced = true;
      partings.announce(farewell.membership);
    }
  }

  /**
   * A death can fail the making of a communicator on some members only, which then never enter its
   * barrier. Nobody needs a rank to stay for a communicator on which it has sent nothing.
   */
  private boolean mayBeHalfMade(Disconnect farewell) {
    return farewell.silent
        && farewell.membership.peers().anyMatch(messenger.peerFailures()::isDead);
  }
}
