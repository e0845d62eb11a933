package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.verbs.rail.BufferPool;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.rail.PendingWork;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import java.util.ArrayDeque;
import java.util.List;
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

  private final List<Lane> lanes;
  private final Registry registry;
  private final ArrayDeque<RdmaTransfer> waiting = new ArrayDeque<>();
  private final ArrayDeque<RdmaTransfer> finished = new ArrayDeque<>();
  private int unfinished;
  private int nextLane;

  TransferQueue(List<Lane> lanes, Registry registry) {
    this.lanes = lanes;
    this.registry = registry;
  }

  /** The size of piece that keeps this many of them under way. */
  static int pieceBytes(long size, int parts) {
    long share = Math.ceilDiv(size, (long) parts * Rail.MAX_MTU) * Rail.MAX_MTU;
    return size < STRIPE_FROM ? STRIPE_FROM : Math.clamp(share, MIN_PIECE_BYTES, MAX_PIECE_BYTES);
  }

  void start(RdmaTransfer transfer) {
    unfinished++;
    (transfer.local.size() == 0 ? finished : waiting).add(transfer);
    postPieces();
  }

  public boolean progress() {
    boolean worked = postPieces();
    for (RdmaTransfer transfer = finished.poll(); transfer != null; transfer = finished.poll()) {
      unfinished--;
      transfer.release();
      transfer.completion.onTransferred();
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
    waiting.forEach(RdmaTransfer::release);
    finished.forEach(RdmaTransfer::release);
  }

  private boolean postPieces() {
    boolean any = false;
    for (RdmaTransfer transfer = waiting.peek(); transfer != null; transfer = waiting.peek()) {
      Lane lane = chooseLane(transfer);
      if (lane == null) {
        break;
      }
      new Piece(transfer, lane).post();
      if (transfer.postedBytes == transfer.local.size()) {
        waiting.remove();
      }
      any = true;
    }
    return any;
  }

  private @Nullable Lane chooseLane(RdmaTransfer transfer) {
    Lane only = transfer.remote.lane();
    if (only == null && transfer.local.size() < STRIPE_FROM) {
      only = lanes.getFirst();
    }
    if (only != null) {
      return hasRoom(only, transfer) ? only : null;
    }
    for (int tried = 0; tried < lanes.size(); tried++) {
      Lane lane = lanes.get(nextLane);
      nextLane = (nextLane + 1) % lanes.size();
      if (hasRoom(lane, transfer)) {
        return lane;
      }
    }
    return null;
  }

  private static boolean hasRoom(Lane lane, RdmaTransfer transfer) {
    return lane.pieces < PIECES_PER_LANE
        && lane.queue.hasRoom(2)
        && (transfer.registration != null || lane.rail.staging.available() > 0);
  }

  /** The next part of a transfer, for one work request. */
  private final class Piece implements PendingWork {
    private final RdmaTransfer transfer;
    private final Lane lane;
    private final long offset;
    private final int bytes;
    private final BufferPool.@Nullable Buffer staging;

    Piece(RdmaTransfer transfer, Lane lane) {
      this.transfer = transfer;
      this.lane = lane;
      this.offset = transfer.postedBytes;
      this.staging = transfer.registration == null ? lane.rail.staging.take() : null;
      long size = transfer.local.size();
      long most = lane.path.maxMessage();
      if (staging != null) {
        most = Math.min(most, lane.rail.staging.bufferBytes);
      }
      if (transfer.remote.lane() == null) {
        int parts = staging == null ? lanes.size() : lanes.size() * PIECES_PER_LANE;
        most = Math.min(most, pieceBytes(size, parts));
      }
      this.bytes = (int) Math.min(most, size - offset);
    }

    void post() {
      transfer.postedBytes += bytes;
      lane.pieces++;
      setLocalBuffer();
      Rail rail = lane.rail;
      long remoteAddress = transfer.remote.address() + offset;
      int remoteKey = transfer.remote.keys()[lane.index];
      if (transfer.writes) {
        registry.add(Counter.VERBS_WRITTEN_BYTES, bytes);
        rail.request.write(remoteAddress, remoteKey);
        if (lane.index > 0 || transfer.oneSided) {
          // A write completes when the peer's device has it, not its memory, so a later frame on
          // another device could overtake it. A read's answer comes only after the write is placed.
          lane.queue.post(null, false, false);
          rail.request.read(remoteAddress + bytes - 1, remoteKey);
          rail.request.local(rail.discardBuffer.address(), 1, rail.discardBuffer.localKey());
        }
      } else {
        registry.add(Counter.VERBS_READ_BYTES, bytes);
        rail.request.read(remoteAddress, remoteKey);
      }
      lane.queue.post(this, true, false);
    }

    private void setLocalBuffer() {
      Rail rail = lane.rail;
      if (transfer.registration != null) {
        int key = transfer.registration.regions().get(rail.index).localKey();
        rail.request.local(transfer.local.address() + offset, bytes, key);
      } else if (staging != null) {
        if (transfer.writes) {
          transfer.local.read(offset, staging.address, bytes);
        }
        registry.add(Counter.VERBS_COPIED_BYTES, bytes);
        rail.request.local(staging.address, bytes, rail.staging.memory.localKey());
      }
    }

    @Override
    public void onRetired(boolean succeeded) {
      lane.pieces--;
      if (staging != null) {
        if (succeeded && !transfer.writes) {
          transfer.local.write(offset, staging.address, bytes);
        }
        staging.release();
      }
      if (!succeeded) {
        transfer.release();
        return;
      }
      transfer.finishedBytes += bytes;
      if (transfer.finishedBytes == transfer.local.size()) {
        finished.add(transfer);
      }
    }
  }
}
