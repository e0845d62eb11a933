package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.transport.BulkTransfer;
import java.util.Objects;

/**
 * The rendezvous protocol, from the moment that a receive matches an RTS (request to send). The
 * data moves in the first of these ways that both ends support. A descriptor tells the other end
 * how to reach a buffer, as an address and a remote key do. CTS is "clear to send", and a FIN says
 * that the data has moved.
 *
 * <pre>
 * read        RTS(descriptor) ->   the receiver reads   &lt;- READ_FIN
 * write       RTS ->   &lt;- CTS(descriptor)   the sender writes   WRITE_FIN ->
 * in frames   RTS ->   &lt;- CTS               DATA, DATA, ... ->
 * </pre>
 *
 * Each handler returns false for a frame that no correct peer sends.
 */
final class Rendezvous {
  static final byte[] NO_DESCRIPTOR = {};

  /**
   * Stands for the send id of an ERROR frame, which no data follows: see {@link
   * Messenger#sendError}.
   */
  static final int ERROR_ID = -2;

  private final RendezvousTable transfers;
  private final SendProtocol sendProtocol;

  Rendezvous(RendezvousTable transfers, SendProtocol sendProtocol) {
    this.transfers = transfers;
    this.sendProtocol = sendProtocol;
  }

  static byte[] descriptorOf(Transfer transfer) {
    return transfer.exposure == null ? NO_DESCRIPTOR : transfer.exposure.descriptor();
  }

  /** Starts on the receiver's side, once the receive knows its message. */
  void onMatch(Peer peer, Receive receive, int sendId, byte[] descriptor) {
    if (peer.failure != null) {
      receive.finish(peer.failure);
      return;
    }
    if (sendId == ERROR_ID) {
      String cause = "a process has failed, so rank " + receive.source() + " could not do its part";
      receive.finish(new MpiFailure(ErrorClass.PROC_FAILED, cause));
      return;
    }
    receive.peer = peer.number;
    receive.remoteId = sendId;
    receive.moved = 0;
    receive.data.slice(0, receive.wanted);
    if (receive.wanted == 0) {
      finishRead(peer, receive);
      return;
    }
    if (!transfers.open(receive)) {
      return;
    }
    BulkTransfer bulk = receive.wanted > peer.eagerLimit ? peer.link.bulk() : null;
    if (bulk != null) {
      if (descriptor.length > 0
          && bulk.get(descriptor, receive.data, readCompletion(peer, receive))) {
        receive.inBulk = true;
        return;
      }
      receive.exposure = bulk.exposeTarget(receive.data);
    }
    sendProtocol.control(
        peer, Frames.CTS, sendId, receive.id, receive.wanted, descriptorOf(receive));
  }

  boolean onCts(Peer peer, int sendId, long receiveId, long wanted, byte[] descriptor) {
    if (!(transfers.find(sendId, peer.number) instanceof Send send)
        || !send.awaitsReply()
        || receiveId < 0
        || receiveId > Frames.MAX_ID
        || wanted <= 0
        || wanted > send.data.size()) {
      return false;
    }
    RendezvousTable.withdraw(send);
    send.stage = Send.Stage.TRANSFERRING;
    send.remoteId = (int) receiveId;
    send.wanted = wanted;
    send.moved = 0;
    send.data.slice(0, wanted);
    BulkTransfer bulk = descriptor.length > 0 ? peer.link.bulk() : null;
    if (bulk != null && bulk.put(descriptor, send.data, writeCompletion(peer, send))) {
      send.inBulk = true;
    } else {
      sendProtocol.stream(peer, send);
    }
    return true;
  }

  boolean onData(Peer peer, int receiveId, long offset, long payload, int length) {
    if (!(transfers.find(receiveId, peer.number) instanceof Receive receive)
        || receive.inBulk
        || offset != receive.moved
        || length > receive.wanted - offset) {
      return false;
    }
    receive.data.write(offset, payload, length);
    receive.moved += length;
    if (receive.moved == receive.wanted) {
      transfers.close(receive);
      receive.succeed();
    }
    return true;
  }

  boolean onWriteFin(Peer peer, int receiveId) {
    if (!(transfers.find(receiveId, peer.number) instanceof Receive receive)
        || receive.exposure == null
        || !receive.exposure.isFilled()) {
      return false;
    }
    transfers.close(receive);
    receive.succeed();
    return true;
  }

  /** For READ_FIN, CANCEL_ACK and REVOKED, after which the receiver needs no more of a send. */
  boolean onSendFinished(Peer peer, int sendId, int kind) {
    if (!(transfers.find(sendId, peer.number) instanceof Send send) || !send.awaitsReply()) {
      return false;
    }
    transfers.close(send);
    switch (kind) {
      case Frames.CANCEL_ACK -> send.finishCancelled();
      case Frames.REVOKED -> send.finish(RevokedContexts.failure());
      default -> send.succeed();
    }
    return true;
  }

  /** The receiver will not read the send's buffer, and sends a CTS once a receive matches. */
  boolean onWithdrawAck(Peer peer, int sendId) {
    if (!(transfers.find(sendId, peer.number) instanceof Send send) || !send.awaitsReply()) {
      return false;
    }
    RendezvousTable.withdraw(send);
    return true;
  }

  private BulkTransfer.Completion readCompletion(Peer peer, Receive receive) {
    receive.bulkPeer = peer;
    if (receive.onBulkDone == null) {
      receive.onBulkDone = () -> finishRead(Objects.requireNonNull(receive.bulkPeer), receive);
    }
    return receive.onBulkDone;
  }

  private BulkTransfer.Completion writeCompletion(Peer peer, Send send) {
    send.bulkPeer = peer;
    if (send.onBulkDone == null) {
      send.onBulkDone = () -> finishWrite(Objects.requireNonNull(send.bulkPeer), send);
    }
    return send.onBulkDone;
  }

  private void finishRead(Peer peer, Receive receive) {
    sendProtocol.control(peer, Frames.READ_FIN, receive.remoteId, 0);
    finishAfterBulk(peer, receive);
  }

  private void finishWrite(Peer peer, Send send) {
    sendProtocol.control(peer, Frames.WRITE_FIN, send.remoteId, 0);
    finishAfterBulk(peer, send);
  }

  private void finishAfterBulk(Peer peer, Transfer transfer) {
    if (peer.failure == null) {
      sendProtocol.finishWhenFlushed(peer, transfer);
    } else {
      transfers.close(transfer);
      transfer.finish(peer.failure);
    }
  }
}
