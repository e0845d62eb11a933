package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each new link the largest size for which the rank has locked memory, queue pairs and room
 * in its completion queues. Any thread may call it.
 */
public final class ConnectionBudget {
  /** What full links may pin beyond small ones, however high the limit is. */
  private static final long MAX_BYTES_FOR_FULL_LINKS = 24 << 20;

  /** For probes, datagrams and atomics. */
  private static final int SPARE_QUEUE_PAIRS = 8;

  /** A rank with more peers opens its datagram queue pair while the device still has one. */
  private static final int LINKS_BEFORE_DATAGRAMS = 32;

  private final Rail first;
  private final boolean sharesReceives;
  private final boolean needsDatagrams;
  private int connectionsLeft;
  private int fullLinksLeft;
  private int links;

  /**
   * @param ranksInPod how many ranks share the devices
   * @throws TransportException if some of the {@code peers} could be reached in no way
   */
  public ConnectionBudget(Rails rails, int peers, int ranksInPod) {
    List<Rail> all = rails.all();
    first = all.getFirst();
    sharesReceives = all.stream().allMatch(Rail::sharesReceives);
    LaneShape small = frameShape(first, LinkSize.SMALL);
    LaneShape full = frameShape(first, LinkSize.FULL);
    long bulkBytes = LaneShape.forBulk(first).lockedBytes();
    int lanes = all.stream().mapToInt(rail -> rail.port.links()).sum();
    long smallBytes = small.lockedBytes() + (lanes > 1 ? bulkBytes : 0);
    long extraBytes = Math.max(1, full.lockedBytes() + (lanes - 1) * bulkBytes - smallBytes);
    long bytes = rails.budget().connectionBytes(first.sharesReceives());
    long fullLinks =
        Math.min(
            upgrades(bytes, smallBytes, extraBytes, peers), MAX_BYTES_FOR_FULL_LINKS / extraBytes);
    long connections = first.registry.number(Setting.VERBS_CONNECTED_PEERS);
    for (Rail rail : all) {
      connections =
          Math.min(
              connections,
              (rail.limits.queuePairs() / ranksInPod - SPARE_QUEUE_PAIRS) / rail.port.links());
      if (!sharesReceives) {
        long receives = rail.receivesLeftForLanes();
        long extra = (long) full.ownReceives() - small.ownReceives();
        fullLinks = Math.min(fullLinks, upgrades(receives, small.ownReceives(), extra, peers));
        connections = Math.min(connections, (receives - fullLinks * extra) / small.ownReceives());
      }
    }
    connections = Math.min(connections, (bytes - fullLinks * extraBytes) / smallBytes);
    fullLinksLeft = (int) fullLinks;
    connectionsLeft = (int) Math.max(0, connections);
    needsDatagrams = connectionsLeft < peers;
    if (needsDatagrams) {
      requireDatagrams(peers);
    }
  }

  /** Whether some peers would be reached by datagram if the rank talked to all. */
  public boolean needsDatagrams() {
    return needsDatagrams;
  }

  /** The size that this rank can offer one more link. {@link #exchange} gives it back. */
  public synchronized LinkSize reserve() {
    if (++links == LINKS_BEFORE_DATAGRAMS) {
      try {
        first.datagramEndpoint();
      } catch (VerbsException noDatagrams) {
        // Start-up has found that the rank can do without.
      }
    }
    LinkSize size =
        connectionsLeft == 0
            ? LinkSize.DATAGRAM
            : fullLinksLeft == 0 ? LinkSize.SMALL : LinkSize.FULL;
    exchange(LinkSize.DATAGRAM, size);
    return size;
  }

  /** A link that had one size has another. One that has closed counts as {@code DATAGRAM}. */
  public synchronized void exchange(LinkSize from, LinkSize to) {
    connectionsLeft += (to == LinkSize.DATAGRAM ? 1 : 0) - (from == LinkSize.DATAGRAM ? 1 : 0);
    fullLinksLeft += (from == LinkSize.FULL ? 1 : 0) - (to == LinkSize.FULL ? 1 : 0);
  }

  /** The frames that a peer may have under way on a link of that size. */
  public int window(LinkSize size) {
    return frameShape(first, size).window();
  }

  /** Makes a link's lanes, which are not yet connected. */
  public List<Lane> newLanes(LinkSize size, List<RailPath> paths) {
    List<Lane> lanes = new ArrayList<>();
    try {
      for (RailPath path : paths) {
        LaneShape shape =
            lanes.isEmpty() ? frameShape(path.rail(), size) : LaneShape.forBulk(path.rail());
        lanes.add(new Lane(lanes.size(), path, shape));
      }
      return lanes;
    } catch (RuntimeException e) {
      lanes.forEach(Lane::close);
      throw e;
    }
  }

  private LaneShape frameShape(Rail rail, LinkSize size) {
    return LaneShape.forFrames(rail, size, sharesReceives);
  }

  /**
   * How many links may be full: by half of a resource, but leaving a small link for each peer if it
   * has that many.
   */
  private static long upgrades(long resource, long small, long extra, int peers) {
    long left = resource - small * peers;
    return Math.max(0, left < 0 ? resource / 2 : Math.min(resource / 2, left)) / extra;
  }

  /** Finds out at start-up, while the job can still fall back to TCP. */
  private void requireDatagrams(int peers) {
    try {
      first.datagramEndpoint();
    } catch (VerbsException e) {
      throw new TransportException(
          ("%s has room for connections to %d of this rank's %d peers, and no datagrams for the"
                  + " others (%s). The locked-memory limit is %s, and the device has %d queue"
                  + " pairs. Raise LimitMEMLOCK for the container runtime (ulimit -l on a host),"
                  + " run fewer ranks, or set spec.rdma.mode to Disabled.")
              .formatted(
                  first.port.name(),
                  connectionsLeft,
                  peers,
                  e,
                  LockedMemoryBudget.describe(first.budget.lockLimit()),
                  first.limits.queuePairs()),
          e);
    }
  }
}
