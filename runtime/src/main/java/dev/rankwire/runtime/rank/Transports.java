package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.messaging.Network;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.JobSecret;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.shm.ShmTransport;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A rank's transports: shared memory for its pod, and one fabric for everyone else. */
final class Transports implements Network {
  /** Beside shared memory, a quiet fabric is polled this rarely, as that may be a system call. */
  private static final int QUIET_FABRIC_PERIOD = 16;

  private static final int POLLS_UNTIL_QUIET = 256;

  /** No wait covers both transports, so a rank that has both looks this often. */
  private static final long TWO_TRANSPORT_NAP_NANOS = 200_000;

  private final Bootstrap bootstrap;
  private final Loopback loopback;
  private final Set<String> reported = new HashSet<>();
  private @Nullable FrameSink sink;
  private @Nullable ShmTransport shm;
  private @Nullable Transport fabric;
  private int fabricIdlePolls;
  private boolean leaving;

  Transports(Bootstrap bootstrap) {
    this.bootstrap = bootstrap;
    this.loopback = new Loopback(bootstrap.rank());
  }

  /** Collective: opens the transports that the job needs, and publishes their addresses. */
  void open(Registry registry, FrameSink frames) {
    sink = frames;
    if (bootstrap.size() == 1) {
      return;
    }
    TransportContext context =
        new TransportContext(bootstrap, registry, JobSecret.agree(bootstrap), frames);
    int podSize = bootstrap.ranksInPod().length;
    boolean shmAllowed = registry.lists(Setting.TRANSPORTS, "shm");
    if (shmAllowed && podSize > 1) {
      shm = new ShmTransport(context);
    }
    if (shmAllowed && podSize == bootstrap.size()) {
      bootstrap.fence();
    } else {
      fabric = new FabricChoice(context).open();
    }
  }

  @Override
  public Link link(int peer) {
    if (peer == bootstrap.rank()) {
      return loopback;
    }
    boolean samePod = bootstrap.podOf(peer) == bootstrap.podOf(bootstrap.rank());
    Transport transport = samePod && shm != null ? shm : fabric;
    if (transport == null) {
      throw new TransportException("this rank has finalized");
    }
    Link link = transport.link(peer);
    if (!leaving && reported.add(transport.name())) {
      bootstrap.reportTransport(transport.name());
    }
    return link;
  }

  @Override
  public boolean poll() {
    boolean progressed = shm != null && shm.poll();
    if (fabric != null) {
      progressed |= shm == null ? fabric.poll() : pollBesideShm(fabric);
    }
    if (loopback.hasFrame() && sink != null) {
      loopback.deliverNext(sink);
      return true;
    }
    return progressed;
  }

  @Override
  public void await(long nanos) {
    if (shm != null) {
      shm.await(fabric == null ? nanos : Math.min(nanos, TWO_TRANSPORT_NAP_NANOS));
      fabricIdlePolls = 0;
    } else if (fabric != null) {
      fabric.await(nanos);
    } else {
      LockSupport.parkNanos(nanos);
    }
  }

  /**
   * From here on the bootstrap is busy with the last fence. Links are then asked for only to answer
   * a frame, which no transport needs the bootstrap for.
   */
  void stopReporting() {
    leaving = true;
  }

  /** Only shared memory can be left in a state that keeps the living apart. */
  void onDeath(int peer) {
    if (shm != null) {
      shm.onDeath(peer);
    }
  }

  void close() {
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

  private boolean pollBesideShm(Transport transport) {
    if (++fabricIdlePolls > POLLS_UNTIL_QUIET) {
      if (fabricIdlePolls < POLLS_UNTIL_QUIET + QUIET_FABRIC_PERIOD) {
        return false;
      }
      fabricIdlePolls = POLLS_UNTIL_QUIET;
    }
    if (!transport.poll()) {
      return false;
    }
    fabricIdlePolls = 0;
    return true;
  }
}
