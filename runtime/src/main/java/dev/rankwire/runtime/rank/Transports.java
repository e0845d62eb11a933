package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.messaging.Network;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.JobSecret;
import dev.rankwire.runtime.transport.JobSecretExchange;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.RemoteGroups;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.shm.ShmTransport;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A rank's transports: shared memory for its pod, and one fabric for everyone else. */
final class Transports implements Network {
  /** No wait covers both transports, so a rank that has both polls this often. */
  private static final long TWO_TRANSPORT_NAP_NANOS = 200_000;

  /** A spin watches only the inbox, so a frame from the fabric waits for its end. */
  private static final int LOOKS_BESIDE_FABRIC = 32;

  private final Bootstrap bootstrap;
  private final Loopback loopback;
  private final Set<String> reported = new HashSet<>();
  private final PollBackoff fabricPoller = new PollBackoff();
  private final RemoteGroups remoteGroups;
  private @Nullable FrameSink sink;
  private @Nullable ShmTransport shm;
  private @Nullable Transport fabric;
  private @Nullable TransportContext context;
  private @Nullable RemoteGroupTransports remoteGroupTransports;
  private boolean finalizing;

  Transports(Bootstrap bootstrap) {
    this.bootstrap = bootstrap;
    this.remoteGroups = new RemoteGroups(bootstrap.size());
    this.loopback = new Loopback(bootstrap.rank());
  }

  /** Collective: opens the transports that the job needs, and publishes their addresses. */
  void open(Registry registry, FrameSink frames) {
    sink = frames;
    JobSecret secret =
        bootstrap.size() == 1 ? JobSecret.generate() : JobSecretExchange.run(bootstrap);
    context = new TransportContext(bootstrap, registry, secret, frames, remoteGroups);
    if (bootstrap.size() == 1) {
      return;
    }
    int podSize = bootstrap.ranksInPod().length;
    boolean shmAllowed = registry.lists(Setting.TRANSPORTS, "shm");
    if (shmAllowed && podSize > 1) {
      shm = ShmTransport.forOwnGroup(context);
    }
    if (shmAllowed && podSize == bootstrap.size()) {
      bootstrap.fence();
    } else {
      fabric = new FabricSelection(context).open();
    }
  }

  /** Only once the transports are open. */
  TransportContext context() {
    return Objects.requireNonNull(context);
  }

  /** Opens them on first use. */
  RemoteGroupTransports remoteGroupTransports() {
    if (remoteGroupTransports == null) {
      remoteGroupTransports = new RemoteGroupTransports(context(), fabric);
    }
    return remoteGroupTransports;
  }

  /** The peer that has this number in the agents' reports, or {@link RemoteGroups#UNKNOWN}. */
  int remotePeerFor(int rankInJob) {
    return remoteGroupTransports == null
        ? RemoteGroups.UNKNOWN
        : remoteGroupTransports.remotePeerFor(rankInJob);
  }

  int remotePeersOfJob() {
    return remoteGroupTransports == null ? 0 : remoteGroupTransports.remotePeersOfJob();
  }

  @Override
  public int podOfRemote(int peer) {
    return remoteGroupTransports().podOf(peer);
  }

  @Override
  public String nameOf(int peer) {
    return remoteGroups.includes(peer) ? remoteGroups.addressOf(peer).toString() : "rank " + peer;
  }

  @Override
  public Link link(int peer) {
    if (peer == bootstrap.rank()) {
      return loopback;
    }
    Transport transport = transportTo(peer);
    if (transport == null) {
      throw new TransportException("this rank has finalized");
    }
    Link link = transport.link(peer);
    if (!finalizing && reported.add(transport.name())) {
      bootstrap.reportTransport(transport.name());
    }
    return link;
  }

  @Override
  public boolean poll() {
    boolean progressed = shm != null && shm.poll();
    if (fabric != null) {
      progressed |= shm == null ? fabric.poll() : fabricPoller.poll(fabric);
    }
    if (remoteGroupTransports != null) {
      progressed |= remoteGroupTransports.poll();
    }
    if (loopback.hasFrame() && sink != null) {
      loopback.deliverNext(sink);
      return true;
    }
    return progressed;
  }

  @Override
  public void spin(int looks) {
    if (shm == null) {
      Thread.onSpinWait();
    } else {
      shm.spin(fabric == null ? looks : Math.min(looks, LOOKS_BESIDE_FABRIC));
    }
  }

  @Override
  public void await(long nanos) {
    if (remoteGroupTransports != null && !remoteGroupTransports.inUse().isEmpty()) {
      awaitWithRemoteGroups(remoteGroupTransports, nanos);
    } else if (shm != null) {
      shm.await(fabric == null ? nanos : Math.min(nanos, TWO_TRANSPORT_NAP_NANOS));
      fabricPoller.wake();
    } else if (fabric != null) {
      fabric.await(nanos);
    } else {
      LockSupport.parkNanos(nanos);
    }
  }

  /** For Finalize: a transport that is first used during its fence is not reported. */
  void stopReporting() {
    finalizing = true;
  }

  void close() {
    if (remoteGroupTransports != null) {
      remoteGroupTransports.close();
      remoteGroupTransports = null;
    }
    if (shm != null) {
      shm.close();
      shm = null;
    }
    if (fabric != null) {
      fabric.close();
      fabric = null;
    }
    sink = null;
    loopback.close();
  }

  private @Nullable Transport transportTo(int peer) {
    if (remoteGroups.includes(peer)) {
      return remoteGroupTransports == null ? null : remoteGroupTransports.transportTo(peer);
    }
    boolean samePod = bootstrap.podOf(peer) == bootstrap.podOf(bootstrap.rank());
    return samePod && shm != null ? shm : fabric;
  }

  /** Peers that use the group's own fabric need no wait of their own. */
  private void awaitWithRemoteGroups(RemoteGroupTransports others, long nanos) {
    List<Transport> theirs = others.inUse();
    Transport own = shm != null ? shm : fabric;
    boolean alone = own == null && theirs.size() == 1;
    (own == null ? theirs.getFirst() : own)
        .await(alone ? nanos : Math.min(nanos, TWO_TRANSPORT_NAP_NANOS));
    fabricPoller.wake();
    others.wake();
  }
}
