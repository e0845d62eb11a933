package dev.rankwire.runtime.dynamic;

import dev.rankwire.runtime.collective.Schedule;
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
 * finalizes, whichever comes first. So members need not make the same call, and a free does not
 * wait. Where the barrier cannot work, {@link FailedDisconnects} takes its place. The caller holds
 * the progress lock.
 */
public final class Disconnects {
  private static final class Disconnect {
    final Membership membership;

    /** Whether this rank sent nothing on the communicator before the barrier. */
    final boolean sentNothing;

    final Schedule barrier;
    boolean announced;

    /** Whether a thread waits for it, which lets other threads in meanwhile. */
    boolean awaited;

    Disconnect(Membership membership) {
      this.membership = membership;
      Communicator communicator = membership.communicator();
      sentNothing = communicator.sends() + communicator.collective().sends() == 0;
      barrier = membership.collectives().barrier();
    }
  }

  private final Progress progress;
  private final Messenger messenger;
  private final FailedDisconnects failedDisconnects;
  private final Set<Membership> connected = new LinkedHashSet<>();
  private final List<Disconnect> underWay = new ArrayList<>();

  public Disconnects(Progress progress, Messenger messenger, FailedDisconnects failedDisconnects) {
    this.progress = progress;
    this.messenger = messenger;
    this.failedDisconnects = failedDisconnects;
  }

  public void add(Membership made) {
    if (made.spansGroups()) {
      failedDisconnects.onDisconnect(this::replyToAnnouncements);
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
      enterBarrier(membership);
    }
  }

  /** For a disconnect. */
  public void complete(Membership membership) {
    finish(enterBarrier(membership));
  }

  /** For Finalize. */
  public void completeAll() {
    List.copyOf(connected).forEach(this::start);
    List.copyOf(underWay).forEach(this::finish);
    // A revoked communicator has no barrier, so this rank must not exit before the revoke is sent.
    // A peer that is busy or paused receives it later. The link to one that has exited fails.
    for (int idle = 0; !messenger.controlMessages().areRemoteGroupsFlushed(); ) {
      idle = progress.step(idle);
    }
  }

  private Disconnect enterBarrier(Membership membership) {
    connected.remove(membership);
    Disconnect disconnect = new Disconnect(membership);
    disconnect.barrier.start();
    underWay.add(disconnect);
    announceIfAnotherHas(disconnect);
    return disconnect;
  }

  /** A member that has gone needs this rank no more, so a failure is as good as a success. */
  private void finish(Disconnect disconnect) {
    disconnect.awaited = true;
    int deathsSeen = 0;
    for (int idle = 0; !disconnect.barrier.isDone(); idle = progress.step(idle)) {
      if (disconnect.announced && failedDisconnects.haveAllDisconnected(disconnect.membership)) {
        break;
      }
      if (deathsSeen != messenger.peerFailures().deaths()) {
        deathsSeen = messenger.peerFailures().deaths();
        if (mayBePartlyCreated(disconnect)) {
          break;
        }
      }
    }
    if (!disconnect.barrier.isDone() || disconnect.barrier.failure() != null) {
      announce(disconnect);
    }
    underWay.remove(disconnect);
    disconnect.barrier.release();
  }

  private void replyToAnnouncements() {
    underWay.forEach(this::announceIfAnotherHas);
  }

  private void announceIfAnotherHas(Disconnect disconnect) {
    if (failedDisconnects.hasAnyDisconnected(disconnect.membership)) {
      announce(disconnect);
    }
  }

  /** A revoke ends every member's barrier by itself. */
  private void announce(Disconnect disconnect) {
    if (!disconnect.announced && !messenger.isRevoked(disconnect.membership.communicator())) {
      disconnect.announced = true;
      failedDisconnects.announce(disconnect.membership);
    }
  }

  /**
   * A death can fail the creation of a communicator on some members only, which then never enter
   * its barrier. Nobody needs a rank to stay for a communicator on which it has sent nothing.
   */
  private boolean mayBePartlyCreated(Disconnect disconnect) {
    return disconnect.sentNothing
        && disconnect.membership.peers().anyMatch(messenger.peerFailures()::isDead);
  }
}
