package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import dev.rankwire.runtime.transport.verbs.rail.BufferPool;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.rail.PendingWork;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.SendBuffers;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a link's transfers into pieces, and gives each to the next lane that has room. A fast rail
 * has room more often, so rails of different speeds balance by themselves. While the device moves
 * one staged piece, the next is copied.
 */
public final class TransferQueue implements AutoCloseable {
  /** Shorter transfers stay in one piece on the first lane. */
  static final int STRIPE_FROM = 64 << 10;

  /** Bounds how long a frame waits behind bulk data. */
  private static final int MAX_PIECE_BYTES = 1 << 20;

  private static final int MIN_PIECE_BYTES = STRIPE_FROM / 2;
  private static final int PIECES_PER_LANE = 4;

  /** Programs access windows from many small buffers, which are cheaper copied than registered. */
  private static final int MAX_COPIED_ACCESS = 4096;

  private final List<Lane> lanes;
  private final RegistrationCache cache;
  private final Registry registry;
  private final SendBuffers sendBuffers;
  private final ArrayDeque<RdmaTransfer> waiting = new ArrayDeque<>();
  private final ArrayDeque<RdmaTransfer> finished = new ArrayDeque<>();
  private final ArrayDeque<RdmaTransfer> spareTransfers = new ArrayDeque<>();
  private final ArrayDeque<Piece> sparePieces = new ArrayDeque<>();
  private int unfinished;
  private int nextLane;
  private boolean chained;

  TransferQueue(List<Lane> lanes, RegistrationCache cache, Registry registry) {
    this.lanes = lanes;
    this.cache = cache;
    this.registry = registry;
    this.sendBuffers = lanes.getFirst().rail.sendBuffers();
  }

  /** The size of piece that keeps this many of them under way. */
  static int pieceBytes(long size, int parts) {
    long share = Math.ceilDiv(size, (long) parts * Rail.MAX_MTU) * Rail.MAX_MTU;
    return size < STRIPE_FROM ? STRIPE_FROM : Math.clamp(share, MIN_PIECE_BYTES, MAX_PIECE_BYTES);
  }

  /** A transfer whose keys the caller sets, and which it must then {@link #start}. */
  RdmaTransfer prepare(RdmaTransfer.Kind kind, Region local, long remoteAddress) {
    RdmaTransfer transfer =
        spareTransfers.isEmpty() ? new RdmaTransfer(lanes.size()) : spareTransfers.pop();
    transfer.kind = kind;
    transfer.local.set(local);
    transfer.remoteAddress = remoteAddress;
    transfer.lane = local.size() < STRIPE_FROM ? lanes.getFirst() : null;
    transfer.postedBytes = 0;
    transfer.finishedBytes = 0;
    return transfer;
  }

  void start(RdmaTransfer transfer, BulkTransfer.Completion completion) {
    RdmaTransfer.Kind kind = transfer.kind;
    // A staged piece is part of a region that could not be registered.
    boolean copied =
        kind == RdmaTransfer.Kind.STAGED_GET
            || (kind.isOneSided() && transfer.local.size() <= MAX_COPIED_ACCESS);
    transfer.registration = copied ? null : cache.acquire(transfer.local, !kind.writes());
    transfer.completion = completion;
    unfinished++;
    (transfer.local.size() == 0 ? finished : waiting).add(transfer);
    postPieces();
  }

  public boolean progress() {
    boolean worked = postPieces();
    for (RdmaTransfer transfer = finished.poll(); transfer != null; transfer = finished.poll()) {
      unfinished--;
      BulkTransfer.Completion completion = Objects.requireNonNull(transfer.completion);
      release(transfer);
      spareTransfers.push(transfer);
      completion.onTransferred();
      worked = true;
    }
    return worked;
  }

  public boolean isIdle() {
    return unfinished == 0;
  }

  /** After the lanes have been closed. */
  @Override
  public void close() {
    waiting.forEach(this::release);
    finished.forEach(this::release);
  }

  /** Once the device has finished with it, or has been stopped. It may be called again. */
  private void release(RdmaTransfer transfer) {
    if (transfer.registration != null) {
      cache.release(transfer.registration);
    }
    transfer.registration = null;
    transfer.completion = null;
    transfer.local.clear();
  }

  private boolean postPieces() {
    boolean any = false;
    for (RdmaTransfer transfer = waiting.peek();
        transfer != null && tryPostPiece(transfer);
        transfer = waiting.peek()) {
      if (transfer.postedBytes == transfer.local.size()) {
        waiting.remove();
      }
      any = true;
    }
    if (chained) {
      chained = false;
      for (int i = 0; i < lanes.size(); i++) {
        lanes.get(i).rail.doorbell.ring();
      }
    }
    return any;
  }

  private boolean tryPostPiece(RdmaTransfer transfer) {
    if (transfer.lane != null) {
      return tryPostPiece(transfer, transfer.lane);
    }
    for (int tried = 0; tried < lanes.size(); tried++) {
      Lane lane = lanes.get(nextLane);
      nextLane = (nextLane + 1) % lanes.size();
      if (tryPostPiece(transfer, lane)) {
        return true;
      }
    }
    return false;
  }

  /** A piece is short if it is no longer than a frame. Only the send queue limits those. */
  private boolean tryPostPiece(RdmaTransfer transfer, Lane lane) {
    int bytes = nextPieceBytes(transfer, lane);
    boolean isShort = lane.index == 0 && bytes <= FrameLayout.MAX_PAYLOAD;
    if (!lane.queue.hasRoom(2) || (!isShort && lane.pieces == PIECES_PER_LANE)) {
      return false;
    }
    BufferPool.Buffer buffer = null;
    if (transfer.registration == null) {
      buffer = isShort ? sendBuffers.take(lane.queue, bytes) : lane.rail.staging.take();
      if (buffer == null) {
        return false;
      }
    }
    long offset = transfer.postedBytes;
    transfer.postedBytes += bytes;
    fillRequest(transfer, lane, offset, bytes, buffer);
    if (isShort && buffer != null && transfer.kind == RdmaTransfer.Kind.WINDOW_PUT) {
      // The program's bytes have been copied, and a flush will tell when they have arrived.
      lane.queue.expectMore();
      lane.queue.post(buffer, false, bytes <= lane.queue.queuePair.inlineBytes());
      onMoved(transfer, bytes);
    } else {
      Piece piece = sparePieces.isEmpty() ? new Piece(transfer, lane) : sparePieces.pop();
      piece.post(transfer, lane, offset, bytes, buffer, isShort);
    }
    return true;
  }

  private int nextPieceBytes(RdmaTransfer transfer, Lane lane) {
    boolean copied = transfer.registration == null;
    long size = transfer.local.size();
    long most = lane.path.maxMessage();
    if (copied) {
      most = Math.min(most, lane.rail.staging.bufferBytes);
    }
    if (transfer.lane == null) {
      most = Math.min(most, pieceBytes(size, lanes.size() * (copied ? PIECES_PER_LANE : 1)));
    }
    return (int) Math.min(most, size - transfer.postedBytes);
  }

  private void fillRequest(
      RdmaTransfer transfer,
      Lane lane,
      long offset,
      int bytes,
      BufferPool.@Nullable Buffer buffer) {
    SendRequest request = lane.queue.request();
    if (transfer.registration != null) {
      int key = transfer.registration.regions().get(lane.rail.index).localKey();
      request.local(transfer.local.address() + offset, bytes, key);
    } else if (buffer != null) {
      if (transfer.kind.writes()) {
        transfer.local.read(offset, buffer.address, bytes);
      }
      registry.add(Counter.VERBS_COPIED_BYTES, bytes);
      request.local(buffer.address, bytes, buffer.localKey());
    }
    long address = transfer.remoteAddress + offset;
    int key = transfer.keys[lane.index];
    switch (transfer.kind) {
      case MESSAGE_PUT, WINDOW_PUT -> {
        registry.add(Counter.VERBS_WRITTEN_BYTES, bytes);
        request.write(address, key);
        lane.wroteRelaxed |= transfer.kind == RdmaTransfer.Kind.MESSAGE_PUT;
      }
      case MESSAGE_GET, STAGED_GET, WINDOW_GET -> {
        registry.add(Counter.VERBS_READ_BYTES, bytes);
        request.read(address, key);
      }
      case FLUSH -> request.read(address, key);
      case FETCH_AND_ADD -> request.fetchAndAdd(address, key, transfer.operand);
      case COMPARE_AND_SWAP ->
          request.compareAndSwap(address, key, transfer.expected, transfer.operand);
    }
  }

  private void onMoved(RdmaTransfer transfer, int bytes) {
    transfer.finishedBytes += bytes;
    if (transfer.finishedBytes == transfer.local.size()) {
      finished.add(transfer);
    }
  }

  /** A part of a transfer whose work request gets a completion. */
  private final class Piece implements PendingWork {
    private RdmaTransfer transfer;
    private Lane lane;
    private long offset;
    private int bytes;
    private BufferPool.@Nullable Buffer buffer;
    private boolean isShort;

    Piece(RdmaTransfer transfer, Lane lane) {
      this.transfer = transfer;
      this.lane = lane;
    }

    /** Posts the lane's request, which has been filled in. */
    void post(
        RdmaTransfer transfer,
        Lane lane,
        long offset,
        int bytes,
        BufferPool.@Nullable Buffer buffer,
        boolean isShort) {
      this.transfer = transfer;
      this.lane = lane;
      this.offset = offset;
      this.bytes = bytes;
      this.buffer = buffer;
      this.isShort = isShort;
      lane.pieces += isShort ? 0 : 1;
      if (transfer.kind.writes() && lane.index > 0) {
        // A write completes when the peer's device has it, not its memory, so a later request on
        // another device could overtake it. A read's answer comes only after the write is placed.
        lane.queue.chain(null, false);
        SendRequest read = lane.queue.request();
        read.read(transfer.remoteAddress + offset + bytes - 1, transfer.keys[lane.index]);
        read.local(lane.rail.discardBuffer.address(), 1, lane.rail.discardBuffer.localKey());
      }
      if (buffer == null) {
        // Nothing is copied for the next piece, so it can share the doorbell.
        lane.queue.chain(this, true);
        chained = true;
      } else {
        if (isShort && transfer.kind == RdmaTransfer.Kind.WINDOW_GET) {
          lane.queue.expectMore();
        }
        lane.queue.post(this, true, false);
      }
    }

    @Override
    public void onRetired(boolean succeeded) {
      lane.pieces -= isShort ? 0 : 1;
      if (buffer != null) {
        if (succeeded && !transfer.kind.writes()) {
          transfer.local.write(offset, buffer.address, bytes);
        }
        buffer.release();
      }
      if (succeeded) {
        onMoved(transfer, bytes);
        sparePieces.push(this);
      } else {
        release(transfer);
      }
    }
  }
}
