package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.fabric.Port;
import java.util.List;

/**
 * What a rank offers to new peers. Ports go down and GID tables change while it runs, so it looks
 * at sysfs again after each such event. Any thread may ask.
 */
public final class RailAddresses {
  private final Rails rails;
  private final List<RailAddress> atStart;
  private List<RailAddress> offered;

  public RailAddresses(Rails rails) {
    this.rails = rails;
    this.atStart = rails.all().stream().map(rail -> RailAddress.of(rail, rail.port)).toList();
    this.offered = atStart;
  }

  /**
   * One for each rail. A rail that cannot be used has no GIDs, unless that goes for all: they may
   * come back before a connection gives up.
   */
  public synchronized List<RailAddress> current() {
    boolean changed = false;
    for (Rail rail : rails.all()) {
      var _ = rail.checkFailure();
      changed |= rail.device.takePortChange();
    }
    if (changed) {
      List<Port> ports = rails.discover().get().ports();
      offered = rails.all().stream().map(rail -> RailAddress.of(rail, find(rail, ports))).toList();
    }
    return offered.stream().allMatch(rail -> rail.port().gids().isEmpty()) ? atStart : offered;
  }

  private static Port find(Rail rail, List<Port> ports) {
    return ports.stream()
        .filter(port -> port.name().equals(rail.port.name()) && rail.checkFailure() == null)
        .findAny()
        .orElse(rail.port.withGids(List.of()));
  }
}
