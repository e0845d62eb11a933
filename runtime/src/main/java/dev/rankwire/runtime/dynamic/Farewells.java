package dev.rankwire.runtime.dynamic;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Progress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps a rank from ending while a process of another group may still need it. A communicator that
 * spans groups ends with one barrier, which each member enters when it frees, disconnects or
 * finalizes, whichever comes first. So members need not agree on how they part, and a free does not
 * wait. The caller holds the progress lock.
 */
public final class Farewells {
  private final Progress progress;
  private final Set<Membership> connected = new LinkedHashSet<>();
  private final List<Schedule> underWay = new ArrayList<>();

  public Farewells(Progress progress) {
    this.progress = progress;
  }

  public void add(Membership made) {
    if (made.spansGroups()) {
      connected.add(made);
    }
  }

  /** For a free. */
  public void start(Membership membership) {
    underWay.removeIf(barrier -> barrier.isDone() && finish(barrier));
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
  }

  private Schedule enter(Membership membership) {
    connected.remove(membership);
    Schedule barrier = membership.collectives().barrier();
    barrier.start();
    return barrier;
  }

  /** A member that has gone needs this rank no more, so a failure is as good as a success. */
  private boolean finish(Schedule barrier) {
    progress.await(barrier);
    barrier.release();
    return true;
  }
}
