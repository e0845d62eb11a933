package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.verbs.fabric.Gid;
import dev.rankwire.runtime.transport.verbs.fabric.GidPair;
import dev.rankwire.runtime.transport.verbs.fabric.GidSelection;
import dev.rankwire.runtime.transport.verbs.fabric.Port;
import dev.rankwire.runtime.transport.verbs.ibv.AddressVector;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import java.util.ArrayList;
import java.util.List;

/** One of this rank's rails and one of a peer's, with the limits that both can meet. */
public record RailPath(Rail rail, GidPair gids, RailAddress peer) {
  /** From a rail to itself. */
  public static RailPath loopback(Rail rail) {
    RailAddress own = RailAddress.of(rail, rail.port);
    List<Port> ports = List.of(own.port());
    return new RailPath(rail, GidSelection.choose(ports, ports, true).getFirst(), own);
  }

  /**
   * Each path, and then each again for every further link of a bond at either end. One connection
   * keeps to one link, which the device and the switch choose by its queue pairs.
   */
  public static List<RailPath> forEachLane(List<RailPath> paths) {
    List<RailPath> lanes = new ArrayList<>(paths);
    for (int link = 1; link < Port.MAX_LINKS; link++) {
      for (RailPath path : paths) {
        if (link < Math.max(path.rail.port.links(), path.peer.port().links())
            && lanes.size() < Port.MAX_PORTS) {
          lanes.add(path);
        }
      }
    }
    return lanes;
  }

  public AddressVector addressVector() {
    return new AddressVector(
        rail.port.number(),
        gids.ownGid().index(),
        gids.peerGid().high(),
        gids.peerGid().low(),
        peer.lid(),
        gids.ownGid().kind() != Gid.Kind.INFINIBAND
            || rail.limits.needsGlobalHeader()
            || peer.needsGlobalHeader(),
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
