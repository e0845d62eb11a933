package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.verbs.connection.ConnectionSetup;
import dev.rankwire.runtime.transport.verbs.connection.ConnectionSetups;
import dev.rankwire.runtime.transport.verbs.connection.LinkEvent;
import dev.rankwire.runtime.transport.verbs.connection.PathCheck;
import dev.rankwire.runtime.transport.verbs.eager.DatagramChannel;
import dev.rankwire.runtime.transport.verbs.eager.EagerChannel;
import dev.rankwire.runtime.transport.verbs.eager.ReliableChannel;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rendezvous.VerbsRendezvous;
import org.jspecify.annotations.Nullable;

/** The life of the link to one peer: connecting, carrying frames, failing, closed. */
public final class VerbsLink implements Link {
  public final int peer;

  /** The peer's number for this rank, which differs from its rank if their groups differ. */
  public int source;

  private final SharedLinkState board;
  private final ConnectionSetups sessions;
  private @Nullable ConnectionSetup session;
  private @Nullable EagerChannel channel;
  private @Nullable VerbsRendezvous bulk;
  private @Nullable String failure;
  private boolean peerCanReceive;
  private boolean active;

  VerbsLink(int peer, SharedLinkState board, ConnectionSetups sessions) {
    this.peer = peer;
    this.board = board;
    this.sessions = sessions;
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
  public boolean isFlushed() {
    return channel == null || channel.isFlushed();
  }

  @Override
  public BulkTransfer bulk() {
    return bulkTransfer();
  }

  @Override
  public RemoteMemory remoteMemory() {
    return bulkTransfer();
  }

  public VerbsRendezvous bulkTransfer() {
    if (bulk == null) {
      bulk = new VerbsRendezvous(this, board.cache);
    }
    return bulk;
  }

  public boolean mayHaveLanes() {
    return failure == null && !board.isClosing() && !(channel instanceof DatagramChannel);
  }

  /** Null unless the link has working lanes. */
  public @Nullable ReliableChannel reliableChannel() {
    return peerCanReceive && failure == null && channel instanceof ReliableChannel reliable
        ? reliable
        : null;
  }

  void onEvent(LinkEvent event) {
    switch (event) {
      case LinkEvent.Connected connected -> {
        session = connected.session();
        source = session.source;
        channel = new ReliableChannel(this, board, connected.lanes(), connected.peerWindow());
        board.registry.add(Counter.VERBS_CONNECTIONS, 1);
        for (String path : connected.leftOut()) {
          board.warnOnce(
              "a rail to rank " + peer + " is unused: " + path + ". " + PathCheck.REMEDY);
        }
      }
      case LinkEvent.Introduced introduced -> {
        session = introduced.session();
        source = session.source;
        channel = new DatagramChannel(this, board, introduced);
        board.registry.add(Counter.VERBS_DATAGRAM_PEERS, 1);
      }
      case LinkEvent.Ready _ -> peerCanReceive = true;
      case LinkEvent.Confirmed confirmed -> {
        if (channel instanceof DatagramChannel datagrams) {
          datagrams.onAcknowledged(confirmed.datagrams());
        }
      }
      case LinkEvent.Ended ended -> end(ended.cause());
    }
  }

  void onFrame(long frame, int bytes) {
    if (channel instanceof ReliableChannel reliable) {
      // The frame may have overtaken the peer's word on the socket that it is ready.
      peerCanReceive = true;
      reliable.onFrame(frame, bytes);
    }
  }

  void onDatagram(long datagram, int bytes) {
    if (channel instanceof DatagramChannel datagrams) {
      datagrams.onDatagram(datagram, bytes);
    }
  }

  public void complete(BulkTransfer.Completion completion) {
    if (!board.isClosing()) {
      completion.onTransferred();
    }
  }

  /** Has {@link #progress} called at every poll, until the link is idle again. */
  public void activate() {
    if (!active) {
      active = true;
      board.active.add(this);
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
  boolean settle() {
    return failure != null || channel == null || channel.settle();
  }

  void failIfOn(Rail rail, String cause) {
    if (channel != null && channel.uses(rail)) {
      fail(cause + ". " + PathCheck.REMEDY);
    }
  }

  /** Stops the link and tells the peer. The sink hears of it at the end of a poll. */
  public void fail(String cause) {
    if (failure == null) {
      String described = sessions.describe(peer, cause);
      end(described);
      if (session != null) {
        session.giveUp(described);
      }
    }
  }

  /** After every completion that the link can still have has been handled. */
  void finishFailing() {
    if (channel != null) {
      channel.deliverRemaining();
    }
    close();
    board.reportFailure(peer, String.valueOf(failure));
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
      board.failing.add(this);
      if (channel != null) {
        channel.halt();
      }
    }
  }
}
