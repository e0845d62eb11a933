package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.FrameSink;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/** Checks each frame and hands it to its protocol. A frame that makes no sense fails its peer. */
public final class FrameDispatcher implements FrameSink {
  private final Peers peers;
  private final ReceiveProtocol inbox;
  private final SendProtocol outbox;
  private final Rendezvous rendezvous;
  private final RendezvousTable transfers;
  private final ControlMessages notices;
  private final MatchQueries inquiries;
  private byte[] borrowed = Rendezvous.NO_DESCRIPTOR;

  public FrameDispatcher(
      Peers peers,
      ReceiveProtocol inbox,
      SendProtocol outbox,
      Rendezvous rendezvous,
      RendezvousTable transfers,
      ControlMessages notices,
      MatchQueries inquiries) {
    this.inquiries = inquiries;
    this.notices = notices;
    this.peers = peers;
    this.inbox = inbox;
    this.outbox = outbox;
    this.rendezvous = rendezvous;
    this.transfers = transfers;
  }

  @Override
  public void onFrame(int from, long word0, long word1, long word2, long payload, int length) {
    Peer peer = peers.get(from);
    if (peer.failure != null) {
      abandon(peer, false);
    } else if (Frames.kind(word0) == Frames.EAGER && isLabel(word1)) {
      inbox.onEager(peer, word0, word1, payload, length);
    } else if (!steer(peer, word0, word1, word2, payload, length)) {
      abandon(peers.fail(from, "it sent a malformed frame of kind " + Frames.kind(word0)), false);
    }
  }

  @Override
  public boolean wantsMore() {
    return inbox.isMatching();
  }

  @Override
  public void onPeerFailed(int peer, String cause) {
    abandon(peers.fail(peer, cause), true);
  }

  private boolean steer(Peer peer, long word0, long word1, long word2, long payload, int length) {
    int kind = Frames.kind(word0);
    int id = Frames.id(word0);
    if (Frames.order(word0) != ValueOrder.NATIVE && kind != Frames.RTS) {
      return false;
    } else if (kind == Frames.DATA) {
      return rendezvous.onData(peer, id, word2, payload, length);
    }
    if (length > BulkTransfer.MAX_DESCRIPTOR_BYTES || word2 < 0) {
      return false;
    }
    byte[] descriptor = length == 0 ? Rendezvous.NO_DESCRIPTOR : borrow(payload, length);
    return switch (kind) {
      case Frames.RTS, Frames.ERROR -> {
        if (isLabel(word1)) {
          int sendId = kind == Frames.ERROR ? Rendezvous.WITHHELD : id;
          int context = Frames.context(word0);
          int digest = Frames.digest(context, word2);
          inbox.onEnvelope(
              peer, word0, word1, digest, sendId, Frames.size(context, word2), descriptor);
        }
        yield isLabel(word1);
      }
      case Frames.CTS -> rendezvous.onGrant(peer, id, word1, word2, descriptor);
      case Frames.WRITE_FIN -> rendezvous.onPushed(peer, id);
      case Frames.READ_FIN, Frames.CANCEL_ACK, Frames.REVOKED ->
          rendezvous.onAnswer(peer, id, kind);
      case Frames.CONTROL_MESSAGE -> notices.onFragment(peer, (int) word1, word2, descriptor);
      case Frames.CREDIT -> {
        peer.credit += word2;
        yield true;
      }
      case Frames.CREDIT_WINDOW -> {
        peer.narrowCreditWindow(word2);
        yield true;
      }
      case Frames.MATCH_QUERY -> inquiries.onQuery(peer, id, Frames.context(word0), word1, word2);
      case Frames.MATCH_REPLY -> inquiries.onReply(peer, id, word2);
      case Frames.CANCEL -> {
        inbox.onRecall(peer, id);
        yield true;
      }
      case Frames.WITHDRAW -> {
        inbox.onRetract(peer, id);
        yield true;
      }
      case Frames.WITHDRAW_ACK -> rendezvous.onRetracted(peer, id);
      default -> false;
    };
  }

  /** The payload, in an array that the next frame of the same length reuses. */
  private byte[] borrow(long payload, int length) {
    if (borrowed.length != length) {
      borrowed = new byte[length];
    }
    MemorySegment.copy(NativeMemory.ALL, ValueLayout.JAVA_BYTE, payload, borrowed, 0, length);
    return borrowed;
  }

  /** A message's own label has no wildcard. */
  private static boolean isLabel(long label) {
    return (Frames.source(label) | Frames.tag(label)) >= 0;
  }

  /**
   * Fails all that depends on a failed peer. A bulk transfer must wait for the transport's word
   * that the device has let go of its buffer.
   */
  public void abandon(Peer peer, boolean deviceHasStopped) {
    MpiFailure failure = Objects.requireNonNull(peer.failure);
    outbox.abandon(peer, failure);
    inbox.abandon(peer, failure);
    for (Transfer transfer : transfers.with(peer.number)) {
      if (deviceHasStopped || !transfer.inBulk) {
        transfers.close(transfer);
        transfer.finish(failure);
      }
    }
  }
}
