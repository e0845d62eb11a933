package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.verbs.fabric.GidPair;
import dev.rankwire.runtime.transport.verbs.ibv.AddressVector;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;

/** One of this rank's rails and one of a peer's, with the limits that both can meet. */
public record RailPath(Rail rail, GidPair gids, RailAddress peer) {
  public AddressVector addressVector() {
    return new AddressVector(
        rail.port.number(),
        gids.ownGid().index(),
        gids.peerGid().high(),
        gids.peerGid().low(),
        peer.lid(),
        mtu(),
        (int) rail.registry.number(Setting.VERBS_TRAFFIC_CLASS),
        (int) rail.registry.number(Setting.VERBS_SERVICE_LEVEL));
  }

  /** A requester must not have more reads outstanding than its responder has room for. */
  public QueuePair.ConnectionAttributes connectionAttributes() {
    return new QueuePair.ConnectionAttributes(
        addressVector(),
        Math.min(rail.readsIssued(), peer.readsServed()),
        Math.min(rail.readsServed(), peer.readsIssued()),
        (int) rail.registry.number(Setting.VERBS_ACK_TIMEOUT));
  }

  public int mtu() {
    return Math.min(rail.mtu(), peer.mtu());
  }

  public long maxMessage() {
    return Math.min(rail.limits.maxMessage(), peer.maxMessage());
  }

  @Override
  public String toString() {
    return "from %s %s to %s %s"
        .formatted(rail.port.name(), gids.ownGid(), peer.port().name(), gids.peerGid());
  }
}
