package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.verbs.connection.ConnectionSetup;
import dev.rankwire.runtime.transport.verbs.connection.ConnectionSetups;
import dev.rankwire.runtime.transport.verbs.connection.LinkControl;
import dev.rankwire.runtime.transport.verbs.connection.LinkEvent;
import dev.rankwire.runtime.transport.verbs.connection.PathCheck;
import dev.rankwire.runtime.transport.verbs.eager.DatagramChannel;
import dev.rankwire.runtime.transport.verbs.eager.EagerChannel;
import dev.rankwire.runtime.transport.verbs.eager.ReliableChannel;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rendezvous.VerbsRendezvous;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The link to one peer, through all its states: connecting, established, failed and closed. */
final class VerbsLink implements Link, LinkControl {
  /** A longer message takes the device more time than its doorbell does. */
  private static final int MAX_HELD_BYTES = 1024;

  /** How long a failed link waits for LAST_WQE_REACHED, which not every device reports. */
  private static final long LAST_WQE_NANOS = Duration.ofMillis(100).toNanos();

  private final int peer;

  private final SharedLinkState shared;
  private final ConnectionSetups setups;
  private @Nullable ConnectionSetup setup;
  private @Nullable EagerChannel channel;
  private @Nullable VerbsRendezvous rendezvous;
  private @Nullable String failure;
  private long failedAt;
  private int source;
  private boolean peerCanReceive;
  private boolean active;

  VerbsLink(int peer, SharedLinkState shared, ConnectionSetups setups) {
    this.peer = peer;
    this.shared = shared;
    this.setups = setups;
  }

  @Override
  public TransportCounters traffic() {
    return TransportCounters.VERBS;
  }

  @Override
  public int maxPayload() {
    return FrameLayout.MAX_PAYLOAD;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    return peerCanReceive
        && failure == null
        && channel != null
        && channel.trySend(word0, word1, word2, payload, offset, length);
  }

  @Override
  public boolean expectMore(long bytes) {
    return bytes <= MAX_HELD_BYTES && peerCanReceive && channel != null && channel.expectMore();
  }

  @Override
  public boolean isFlushed() {
    return channel == null || channel.isFlushed();
  }

  @Override
  public BulkTransfer bulk() {
    return rendezvous();
  }

  @Override
  public RemoteMemory remoteMemory() {
    return rendezvous();
  }

  private VerbsRendezvous rendezvous() {
    if (rendezvous == null) {
      rendezvous = new VerbsRendezvous(this, shared.rails, shared.cache, shared.registry);
    }
    return rendezvous;
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public int source() {
    return source;
  }

  @Override
  public boolean mayUseRdma() {
    return failure == null && !shared.isClosing() && !(channel instanceof DatagramChannel);
  }

  @Override
  public boolean isEstablished() {
    return peerCanReceive && failure == null && channel != null;
  }

  @Override
  public void sendControl(int kind, long word0, long word1, long word2) {
    if (channel instanceof ReliableChannel reliable) {
      reliable.sendControl(kind, word0, word1, word2);
    }
  }

  void onEvent(LinkEvent event) {
    switch (event) {
      case LinkEvent.Connected connected -> {
        setup = connected.setup();
        source = setup.source;
        channel =
            new ReliableChannel(
                this,
                shared.eager,
                rendezvous().connect(connected.lanes()),
                connected.peerWindow());
        shared.registry.add(Counter.VERBS_CONNECTIONS, 1);
        for (String path : connected.failedPaths()) {
          shared.warnOnce(
              "a rail to rank " + peer + " is unused: " + path + ". " + PathCheck.REMEDY);
        }
      }
      case LinkEvent.DatagramsConnected connected -> {
        setup = connected.setup();
        source = setup.source;
        channel = new DatagramChannel(this, shared.eager, connected);
        shared.registry.add(Counter.VERBS_DATAGRAM_PEERS, 1);
      }
      case LinkEvent.Ready _ -> peerCanReceive = true;
      case LinkEvent.DatagramsAcknowledged acknowledged -> {
        if (channel instanceof DatagramChannel datagrams) {
          datagrams.onAcknowledged(acknowledged.datagrams());
        }
      }
      case LinkEvent.Ended ended -> end(ended.cause());
    }
  }

  void onFrame(long frame, int bytes) {
    if (channel instanceof ReliableChannel reliable) {
      // The frame may have overtaken the peer's message on the socket that it is ready.
      peerCanReceive = true;
      reliable.onFrame(frame, bytes);
    }
  }

  void onDatagram(long datagram, int bytes) {
    if (channel instanceof DatagramChannel datagrams) {
      datagrams.onDatagram(datagram, bytes);
    }
  }

  @Override
  public void complete(BulkTransfer.Completion completion) {
    if (!shared.isClosing()) {
      completion.onTransferred();
    }
  }

  @Override
  public void activate() {
    if (!active) {
      active = true;
      shared.active.add(this);
    }
  }

  boolean progress() {
    return failure == null && channel != null && channel.progress();
  }

  /** Says whether the link has left the active list, from which the caller removes it. */
  boolean deactivateIfIdle() {
    active = failure == null && channel != null && !channel.isIdle();
    return !active;
  }

  /** Whether closing now would lose nothing that can still be delivered. */
  boolean drain() {
    return failure != null || channel == null || channel.drain();
  }

  void failIfOn(Rail rail, String cause) {
    if (channel != null && channel.uses(rail)) {
      fail(cause + ". " + PathCheck.REMEDY);
    }
  }

  @Override
  public void fail(String cause) {
    if (failure == null) {
      String described = setups.describe(peer, cause);
      end(described);
      if (setup != null) {
        setup.abort(described);
      }
    }
  }

  /** For a link that has failed: whether the device will give no more completions that matter. */
  boolean hasStopped(long now) {
    return channel == null || !channel.mayHoldSharedReceive() || now - failedAt > LAST_WQE_NANOS;
  }

  /** After every completion that the link can still have has been handled. */
  void finishFailing() {
    if (channel != null) {
      channel.deliverRemaining();
    }
    close();
    shared.reportFailure(peer, String.valueOf(failure));
  }

  void close() {
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }

  private void end(String cause) {
    if (failure == null) {
      failure = cause;
      failedAt = System.nanoTime();
      shared.failing.add(this);
      if (channel != null) {
        channel.halt();
      }
    }
  }
}
