package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.fabric.Port;

/** What a peer needs to know of one rail: its port, its limits, and its staging buffers. */
public record RailAddress(
    Port port,
    int lid,
    boolean needsGlobalHeader,
    int mtu,
    int readsIssued,
    int readsServed,
    long maxMessage,
    long stagingAddress,
    int stagingKey) {
  /** Keeps the set-up message so short that both ends can write theirs before either reads. */
  private static final int MAX_GIDS = 16;

  /** {@code port} is the rail's, as it is now. */
  public static RailAddress of(Rail rail, Port port) {
    return new RailAddress(
        port.withGids(port.gids().stream().limit(MAX_GIDS).toList()),
        rail.limits.lid(),
        rail.limits.needsGlobalHeader(),
        rail.mtu(),
        rail.readsIssued(),
        rail.readsServed(),
        rail.limits.maxMessage(),
        rail.staging.memory.address(),
        rail.staging.memory.remoteKey());
  }
}
