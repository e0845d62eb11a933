package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.matching.RevokedContexts;
import dev.rankwire.runtime.transport.BulkTransfer;
import java.util.Objects;

/**
 * Moves a message whose envelope has met its receive, in the first way that both ends agree to.
 *
 * <pre>
 * by read     ENVELOPE(offer) ->   the receiver pulls           &lt;- PULLED
 * by write    ENVELOPE ->   &lt;- GRANT(invitation)   the sender pushes   PUSHED ->
 * in frames   ENVELOPE ->   &lt;- GRANT               DATA, DATA, ... ->
 * </pre>
 *
 * Each handler returns false for a frame that no correct peer sends.
 */
public final class Rendezvous {
  public static final byte[] NO_DESCRIPTOR = {};

  /** The send id of an envelope that no data will follow: see {@link Messenger#sendError}. */
  static final int WITHHELD = -2;

  private final RendezvousTable transfers;
  private final SendProtocol outbox;

  public Rendezvous(RendezvousTable transfers, SendProtocol outbox) {
    this.transfers = transfers;
    this.outbox = outbox;
  }

  static byte[] descriptorOf(Transfer transfer) {
    return transfer.exposure == null ? NO_DESCRIPTOR : transfer.exposure.descriptor();
  }

  /** Starts on the receiver's side, once the receive knows its message. */
  void accept(Peer peer, Receive receive, int sendId, byte[] offer) {
    if (peer.failure != null) {
      receive.finish(peer.failure);
      return;
    }
    if (sendId == WITHHELD) {
      String cause = "a process has failed, so rank " + receive.source() + " could not do its part";
      receive.finish(new MpiFailure(ErrorClass.PROC_FAILED, cause));
      return;
    }
    receive.peer = peer.number;
    receive.remoteId = sendId;
    receive.moved = 0;
    receive.data.slice(0, receive.wanted);
    if (receive.wanted == 0) {
      pulled(peer, receive);
      return;
    }
    if (!transfers.open(receive)) {
      return;
    }
    BulkTransfer bulk = receive.wanted > peer.eagerLimit ? peer.link.bulk() : null;
    if (bulk != null) {
      if (offer.length > 0 && bulk.pull(offer, receive.data, onPulled(peer, receive))) {
        receive.inBulk = true;
        return;
      }
      receive.exposure = bulk.invite(receive.data);
    }
    outbox.control(peer, Frames.CTS, sendId, receive.id, receive.wanted, descriptorOf(receive));
  }

  boolean onGrant(Peer peer, int sendId, long receiveId, long wanted, byte[] invitation) {
    if (!(transfers.find(sendId, peer.number) instanceof Send send)
        || !awaitsAnswer(send)
        || receiveId < 0
        || receiveId > Frames.MAX_ID
        || wanted <= 0
        || wanted > send.data.size()) {
      return false;
    }
    RendezvousTable.withdraw(send);
    send.stage = Send.Stage.MOVING;
    send.remoteId = (int) receiveId;
    send.wanted = wanted;
    send.moved = 0;
    send.data.slice(0, wanted);
    BulkTransfer bulk = invitation.length > 0 ? peer.link.bulk() : null;
    if (bulk != null && bulk.push(invitation, send.data, onPushed(peer, send))) {
      send.inBulk = true;
    } else {
      outbox.stream(peer, send);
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

  boolean onPushed(Peer peer, int receiveId) {
    if (!(transfers.find(receiveId, peer.number) instanceof Receive receive)
        || receive.exposure == null
        || !receive.exposure.isFilled()) {
      return false;
    }
    transfers.close(receive);
    receive.succeed();
    return true;
  }

  /** The receiver has all that it wants of a send, or has dropped it. */
  boolean onAnswer(Peer peer, int sendId, int kind) {
    if (!(transfers.find(sendId, peer.number) instanceof Send send) || !awaitsAnswer(send)) {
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

  /** The receiver will not read the send's buffer, and grants once it has a receive. */
  boolean onRetracted(Peer peer, int sendId) {
    if (!(transfers.find(sendId, peer.number) instanceof Send send) || !awaitsAnswer(send)) {
      return false;
    }
    RendezvousTable.withdraw(send);
    return true;
  }

  private static boolean awaitsAnswer(Send send) {
    return send.stage == Send.Stage.ANNOUNCED || send.stage == Send.Stage.RECALLING;
  }

  private BulkTransfer.Completion onPulled(Peer peer, Receive receive) {
    receive.otherEnd = peer;
    if (receive.onMoved == null) {
      receive.onMoved = () -> pulled(Objects.requireNonNull(receive.otherEnd), receive);
    }
    return receive.onMoved;
  }

  private BulkTransfer.Completion onPushed(Peer peer, Send send) {
    send.otherEnd = peer;
    if (send.onMoved == null) {
      send.onMoved = () -> pushed(Objects.requireNonNull(send.otherEnd), send);
    }
    return send.onMoved;
  }

  private void pulled(Peer peer, Receive receive) {
    outbox.control(peer, Frames.READ_FIN, receive.remoteId, 0);
    finishAfterBulk(peer, receive);
  }

  private void pushed(Peer peer, Send send) {
    outbox.control(peer, Frames.WRITE_FIN, send.remoteId, 0);
    finishAfterBulk(peer, send);
  }

  private void finishAfterBulk(Peer peer, Transfer transfer) {
    if (peer.failure == null) {
      outbox.finishWhenFlushed(peer, transfer);
    } else {
      transfers.close(transfer);
      transfer.finish(peer.failure);
    }
  }
}
