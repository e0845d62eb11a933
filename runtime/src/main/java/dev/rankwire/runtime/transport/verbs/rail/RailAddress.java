package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.fabric.Gid;
import dev.rankwire.runtime.transport.verbs.fabric.Port;
import java.util.List;

/** What a peer needs to know of one rail: its port, its limits, and its staging buffers. */
public record RailAddress(
    Port port,
    int lid,
    int mtu,
    int readsIssued,
    int readsServed,
    long maxMessage,
    long stagingAddress,
    int stagingKey) {
  /** Keeps the set-up message so short that both ends can write theirs before either reads. */
  private static final int MAX_GIDS = 16;

  public static RailAddress of(Rail rail) {
    List<Gid> gids = rail.port.gids().stream().limit(MAX_GIDS).toList();
    return new RailAddress(
        new Port(rail.port.device(), rail.port.number(), gids),
        rail.limits.lid(),
        rail.mtu(),
        rail.readsIssued(),
        rail.readsServed(),
        rail.limits.maxMessage(),
        rail.staging.memory.address(),
        rail.staging.memory.remoteKey());
  }
}
