package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.matching.MatchBits;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.FrameSink;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/** Checks each frame and hands it to its protocol. A malformed frame fails its peer. */
final class FrameDispatcher implements FrameSink {
  private final Peers peers;
  private final ReceiveProtocol receiveProtocol;
  private final SendProtocol sendProtocol;
  private final Rendezvous rendezvous;
  private final RendezvousTable transfers;
  private final ControlMessages controlMessages;
  private final MatchQueries matchQueries;
  private byte[] descriptorBuffer = Rendezvous.NO_DESCRIPTOR;

  FrameDispatcher(
      Peers peers,
      ReceiveProtocol receiveProtocol,
      SendProtocol sendProtocol,
      Rendezvous rendezvous,
      RendezvousTable transfers,
      ControlMessages controlMessages,
      MatchQueries matchQueries) {
    this.matchQueries = matchQueries;
    this.controlMessages = controlMessages;
    this.peers = peers;
    this.receiveProtocol = receiveProtocol;
    this.sendProtocol = sendProtocol;
    this.rendezvous = rendezvous;
    this.transfers = transfers;
  }

  @Override
  public void onFrame(int from, long word0, long word1, long word2, long payload, int length) {
    Peer peer = peers.get(from);
    if (peer.failure != null) {
      abandon(peer, false);
    } else if (Frames.kind(word0) == Frames.EAGER && MatchBits.isExact(word1)) {
      receiveProtocol.onEager(peer, word0, word1, payload, length);
    } else if (!dispatch(peer, word0, word1, word2, payload, length)) {
      abandon(peers.fail(from, "it sent a malformed frame of kind " + Frames.kind(word0)), false);
    }
  }

  @Override
  public boolean wantsMore() {
    return receiveProtocol.isMatching();
  }

  @Override
  public void onPeerFailed(int peer, String cause) {
    abandon(peers.fail(peer, cause), true);
  }

  @CompilationRoot
  private boolean dispatch(
      Peer peer, long word0, long word1, long word2, long payload, int length) {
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
    byte[] descriptor = length == 0 ? Rendezvous.NO_DESCRIPTOR : copyDescriptor(payload, length);
    return switch (kind) {
      case Frames.RTS, Frames.ERROR -> {
        if (MatchBits.isExact(word1)) {
          int sendId = kind == Frames.ERROR ? Rendezvous.ERROR_ID : id;
          int context = Frames.context(word0);
          int digest = Frames.digest(context, word2);
          receiveProtocol.onRts(
              peer, word0, word1, digest, sendId, Frames.size(context, word2), descriptor);
        }
        yield MatchBits.isExact(word1);
      }
      case Frames.CTS -> rendezvous.onCts(peer, id, word1, word2, descriptor);
      case Frames.WRITE_FIN -> rendezvous.onWriteFin(peer, id);
      case Frames.READ_FIN, Frames.CANCEL_ACK, Frames.REVOKED ->
          rendezvous.onSendFinished(peer, id, kind);
      case Frames.CONTROL_MESSAGE ->
          controlMessages.onFragment(peer, (int) word1, word2, descriptor);
      case Frames.CREDIT -> {
        peer.credit += word2;
        yield true;
      }
      case Frames.CREDIT_WINDOW -> {
        peer.narrowCreditWindow(word2);
        yield true;
      }
      case Frames.MATCH_QUERY ->
          matchQueries.onQuery(peer, id, Frames.context(word0), word1, word2);
      case Frames.MATCH_REPLY -> matchQueries.onReply(peer, id, word2);
      case Frames.CANCEL -> {
        receiveProtocol.onCancel(peer, id);
        yield true;
      }
      case Frames.WITHDRAW -> {
        receiveProtocol.onWithdraw(peer, id);
        yield true;
      }
      case Frames.WITHDRAW_ACK -> rendezvous.onWithdrawAck(peer, id);
      default -> false;
    };
  }

  /** The payload, in an array that the next frame of the same length reuses. */
  private byte[] copyDescriptor(long payload, int length) {
    if (descriptorBuffer.length != length) {
      descriptorBuffer = new byte[length];
    }
    MemorySegment.copy(
        NativeMemory.ALL, ValueLayout.JAVA_BYTE, payload, descriptorBuffer, 0, length);
    return descriptorBuffer;
  }

  /**
   * Fails all that depends on a failed peer. A bulk transfer fails only when the transport reports
   * that the device has stopped using its buffer.
   */
  void abandon(Peer peer, boolean deviceHasStopped) {
    MpiFailure failure = Objects.requireNonNull(peer.failure);
    sendProtocol.abandon(peer, failure);
    receiveProtocol.abandon(peer, failure);
    for (Transfer transfer : transfers.with(peer.number)) {
      if (deviceHasStopped || !transfer.inBulk) {
        transfers.close(transfer);
        transfer.finish(failure);
      }
    }
  }
}
