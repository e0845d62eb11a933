package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.BulkTransfer;
import java.util.ArrayList;
import java.util.List;

/**
 * The sender's side of messaging. It chooses between the eager protocol and {@link Rendezvous}, and
 * keeps a backlog of the frames for which a link has no room.
 *
 * <p>A message goes eagerly only while its sender has credit. Otherwise an RTS goes, which like
 * every control frame needs none, so a legal program never waits for credit.
 */
public final class SendProtocol {
  /** What an unexpected message costs its receiver besides its payload, in bytes. */
  private static final int UNEXPECTED_OVERHEAD = 384;

  /** Data frames for one peer in one poll, so that receiving keeps pace with sending. */
  private static final int BURST = 4;

  private final RendezvousTable transfers;
  private final Registry registry;
  private final List<Peer> backlogged = new ArrayList<>();
  private final Region empty = new Region();
  private final Region descriptor = new Region();

  SendProtocol(RendezvousTable transfers, Registry registry) {
    this.transfers = transfers;
    this.registry = registry;
  }

  static long creditFor(long bytes) {
    return bytes + UNEXPECTED_OVERHEAD;
  }

  /** Sends a whole message at once, if it is short and there is credit and room for it. */
  boolean trySendEagerly(Peer peer, int context, long matchBits, int digest, Region data) {
    long size = data.size();
    if (!canSendEagerly(peer, size)
        || !peer.link.trySend(
            Frames.header(Frames.EAGER, digest, context, data),
            matchBits,
            0,
            data,
            0,
            (int) size)) {
      return false;
    }
    peer.credit -= creditFor(size);
    peer.traffic.countEager(registry, size);
    return true;
  }

  void enqueue(Peer peer, Send send) {
    send.stage = Send.Stage.QUEUED;
    if (!peer.queued.isEmpty() || !tryStart(peer, send)) {
      peer.queued.add(send);
      markBacklogged(peer);
    }
  }

  /** Sends the data of a matched send in frames. */
  void stream(Peer peer, Send send) {
    peer.streaming.add(send);
    markBacklogged(peer);
  }

  /**
   * Finishes a transfer as soon as its other end no longer depends on this rank's polls, since the
   * program may not make another for hours.
   */
  void finishWhenFlushed(Peer peer, Transfer transfer) {
    transfers.close(transfer);
    if (isFlushed(peer)) {
      transfer.succeed();
    } else {
      peer.flushing.add(transfer);
      markBacklogged(peer);
    }
  }

  void control(Peer peer, int kind, int id, long word1, long word2, byte[] payload) {
    control(peer, Frames.header(kind, id, 0), word1, word2, payload);
  }

  @CompilationRoot
  void control(Peer peer, long word0, long word1, long word2, byte[] payload) {
    if (peer.failure == null
        && !(peer.controls.isEmpty() && trySend(peer, word0, word1, word2, payload))) {
      peer.controls.add(new Peer.ControlFrame(word0, word1, word2, payload));
      markBacklogged(peer);
    }
  }

  void control(Peer peer, int kind, int id, long word2) {
    control(peer, kind, id, 0, word2, Rendezvous.NO_DESCRIPTOR);
  }

  /** The transfers that wait for room on a link. */
  List<Transfer> waiting() {
    List<Transfer> waiting = new ArrayList<>();
    for (Peer peer : backlogged) {
      waiting.addAll(peer.queued);
      waiting.addAll(peer.flushing);
    }
    return waiting;
  }

  /** Whether anything waits for room on a link, or for a link to be flushed. */
  public boolean hasBacklog() {
    return !backlogged.isEmpty();
  }

  /** Sends what it can of the backlog, and returns whether any of it went. */
  @CompilationRoot
  public boolean poll() {
    boolean progressed = false;
    for (int i = 0; i < backlogged.size(); ) {
      Peer peer = backlogged.get(i);
      progressed |= sendControls(peer);
      progressed |= startQueued(peer);
      progressed |= sendData(peer);
      progressed |= finishFlushed(peer);
      if (peer.hasBacklog()) {
        i++;
      } else {
        peer.backlogged = false;
        backlogged.set(i, backlogged.getLast());
        backlogged.removeLast();
      }
    }
    return progressed;
  }

  /**
   * Fails a peer's backlog, other than sends that stream, which the {@link RendezvousTable} has.
   */
  void abandon(Peer peer, MpiFailure failure) {
    List<Transfer> waiting = new ArrayList<>(peer.queued);
    waiting.addAll(peer.flushing);
    peer.queued.clear();
    peer.flushing.clear();
    peer.streaming.clear();
    peer.controls.clear();
    for (Transfer transfer : waiting) {
      transfers.close(transfer);
      transfer.finish(failure);
    }
  }

  private static boolean canSendEagerly(Peer peer, long size) {
    return size <= peer.eagerLimit && creditFor(size) <= peer.credit;
  }

  private boolean tryStart(Peer peer, Send send) {
    if (send.error) {
      long header = Frames.header(Frames.ERROR, 0, send.context);
      if (!trySend(peer, header, send.matchBits, 0, Rendezvous.NO_DESCRIPTOR)) {
        return false;
      }
    } else if (send.id != Transfer.NO_ID
        || send.synchronous
        || !canSendEagerly(peer, send.data.size())) {
      return trySendRts(peer, send);
    } else if (!trySendEagerly(peer, send.context, send.matchBits, send.digest, send.data)) {
      return false;
    }
    send.stage = Send.Stage.TRANSFERRING;
    finishWhenFlushed(peer, send);
    return true;
  }

  private boolean trySendRts(Peer peer, Send send) {
    if (!peer.controls.isEmpty()) {
      // An RTS must not overtake the CANCEL or WITHDRAW of an earlier send that had its id.
      return false;
    }
    long size = send.data.size();
    if (send.id == Transfer.NO_ID) {
      if (!transfers.open(send)) {
        return true;
      }
      BulkTransfer bulk = peer.link.bulk();
      send.exposure = bulk != null && size > peer.eagerLimit ? bulk.exposeSource(send.data) : null;
    }
    long header = Frames.header(Frames.RTS, send.id, send.context, send.data);
    if (!trySend(
        peer,
        header,
        send.matchBits,
        Frames.sizeAndDigest(size, send.digest),
        Rendezvous.descriptorOf(send))) {
      return false;
    }
    send.stage = Send.Stage.RTS_SENT;
    peer.traffic.countRendezvous(registry, size);
    if (!send.synchronous && size <= peer.eagerLimit) {
      registry.add(Counter.SENDS_OUT_OF_CREDIT, 1);
    }
    return true;
  }

  private boolean trySend(Peer peer, long word0, long word1, long word2, byte[] payload) {
    Region bytes = payload.length == 0 ? empty : descriptor.wrap(payload);
    return peer.link.trySend(word0, word1, word2, bytes, 0, payload.length);
  }

  private boolean sendControls(Peer peer) {
    boolean progressed = false;
    for (Peer.ControlFrame frame = peer.controls.peek();
        frame != null
            && trySend(peer, frame.word0(), frame.word1(), frame.word2(), frame.payload());
        frame = peer.controls.peek()) {
      peer.controls.remove();
      progressed = true;
    }
    return progressed;
  }

  private boolean startQueued(Peer peer) {
    boolean progressed = false;
    for (Send send = peer.queued.peek();
        send != null && tryStart(peer, send);
        send = peer.queued.peek()) {
      peer.queued.remove();
      progressed = true;
    }
    return progressed;
  }

  private boolean sendData(Peer peer) {
    int frames = 0;
    for (Send send = peer.streaming.peek();
        send != null && frames < BURST;
        send = peer.streaming.peek()) {
      int length = (int) Math.min(peer.link.maxPayload(), send.wanted - send.moved);
      long header = Frames.header(Frames.DATA, send.remoteId, 0);
      if (!peer.link.trySend(header, 0, send.moved, send.data, send.moved, length)) {
        break;
      }
      frames++;
      send.moved += length;
      if (send.moved == send.wanted) {
        finishWhenFlushed(peer, peer.streaming.remove());
      }
    }
    return frames > 0;
  }

  private static boolean finishFlushed(Peer peer) {
    if (peer.flushing.isEmpty() || !isFlushed(peer)) {
      return false;
    }
    while (!peer.flushing.isEmpty()) {
      peer.flushing.remove().succeed();
    }
    return true;
  }

  static boolean isFlushed(Peer peer) {
    return peer.controls.isEmpty() && peer.link.isFlushed();
  }

  private void markBacklogged(Peer peer) {
    if (!peer.backlogged) {
      peer.backlogged = true;
      backlogged.add(peer);
    }
  }
}
