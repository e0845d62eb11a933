package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.connection.LinkControl;
import dev.rankwire.runtime.transport.verbs.rail.BufferPool;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Long messages whose receiver cannot register its buffer, such as an array. The sender copies a
 * piece into one of its staging buffers and sends PIECE_READY. The receiver reads the piece by
 * RDMA, copies it out and answers PIECE_READ. Several pieces are under way on every lane, so the
 * two copies overlap with the transfer.
 *
 * <pre>
 * PIECE_READY  target number | length    offset in the message    lane | offset in staging memory
 * PIECE_READ   0                         0                        the same last word
 * </pre>
 */
public final class StagedTransfers implements AutoCloseable {
  /**
   * A staged piece holds its buffer until the peer's program polls. So this many buffers are kept
   * for RDMA reads and writes, which wait only for a device.
   */
  private static final int KEPT_FOR_TRANSFERS = 2;

  /** Leaves staging buffers for other peers. */
  private static final int MAX_UNREAD_PER_LANE = 4;

  private static final class Message {
    final Region source = new Region();
    int targetNumber;
    BulkTransfer.@Nullable Completion completion;
    long stagedBytes;
    int unread;
  }

  /** A place for one piece that the peer has yet to read. It is free without a message. */
  private static final class Slot {
    @Nullable Message message;
    BufferPool.@Nullable Buffer buffer;
    long location;
  }

  /** Sends PIECE_READ once the piece has been read. */
  private final class Reply implements BulkTransfer.Completion {
    long location;

    @Override
    public void onTransferred() {
      spareReplies.push(this);
      link.sendControl(FrameLayout.PIECE_READ, 0, 0, location);
    }
  }

  private final LinkControl link;
  private final List<Lane> lanes;
  private final TransferQueue transfers;
  private final IntFunction<@Nullable Region> targets;
  private final Registry registry;
  private final ArrayDeque<Message> waiting = new ArrayDeque<>();
  private final ArrayDeque<Message> spareMessages = new ArrayDeque<>();
  private final ArrayDeque<Reply> spareReplies = new ArrayDeque<>();
  private final Region view = new Region();

  /** By lane. */
  private final Slot[][] slots;

  private int nextLane;

  /**
   * @param targets the open receive buffer that has a number, or null
   */
  StagedTransfers(
      LinkControl link,
      List<Lane> lanes,
      TransferQueue transfers,
      IntFunction<@Nullable Region> targets,
      Registry registry) {
    this.link = link;
    this.lanes = lanes;
    this.transfers = transfers;
    this.targets = targets;
    this.registry = registry;
    this.slots = new Slot[lanes.size()][MAX_UNREAD_PER_LANE];
    for (Slot[] ofLane : slots) {
      Arrays.setAll(ofLane, _ -> new Slot());
    }
  }

  /** For a source that is not empty. */
  void start(int targetNumber, Region source, BulkTransfer.Completion completion) {
    Message message = spareMessages.isEmpty() ? new Message() : spareMessages.pop();
    message.source.set(source);
    message.targetNumber = targetNumber;
    message.completion = completion;
    message.stagedBytes = 0;
    waiting.add(message);
    progress();
  }

  public boolean progress() {
    boolean any = false;
    for (int refusals = 0; !waiting.isEmpty() && refusals < slots.length; ) {
      boolean staged = tryStage(waiting.element(), lanes.get(nextLane));
      nextLane = (nextLane + 1) % slots.length;
      refusals = staged ? 0 : refusals + 1;
      any |= staged;
    }
    return any;
  }

  public boolean isIdle() {
    return waiting.isEmpty();
  }

  public void onPieceReady(long words) {
    int bytes = (int) FrameLayout.word(words, 0);
    long offset = FrameLayout.word(words, 1);
    long location = FrameLayout.word(words, 2);
    long laneIndex = location >>> Integer.SIZE;
    Region target = targets.apply((int) (FrameLayout.word(words, 0) >>> Integer.SIZE));
    if (target == null
        || laneIndex >= slots.length
        || bytes <= 0
        || offset < 0
        || offset > target.size() - bytes) {
      link.fail("a piece of a message fits no receive buffer");
      return;
    }
    Lane lane = lanes.get((int) laneIndex);
    long address = lane.path.peer().stagingAddress() + (int) location;
    RdmaTransfer transfer =
        transfers.prepare(
            RdmaTransfer.Kind.STAGED_GET, view.set(target).slice(offset, bytes), address);
    view.clear();
    transfer.lane = lane;
    transfer.keys[lane.index] = lane.path.peer().stagingKey();
    Reply reply = spareReplies.isEmpty() ? new Reply() : spareReplies.pop();
    reply.location = location;
    transfers.start(transfer, reply);
    link.activate();
  }

  public void onPieceRead(long words) {
    long location = FrameLayout.word(words, 2);
    long laneIndex = location >>> Integer.SIZE;
    for (int i = 0; laneIndex < slots.length && i < MAX_UNREAD_PER_LANE; i++) {
      Slot slot = slots[(int) laneIndex][i];
      Message message = slot.message;
      if (message != null && slot.location == location) {
        free(slot);
        if (--message.unread == 0 && message.stagedBytes == message.source.size()) {
          finish(message);
        }
        return;
      }
    }
    link.fail("the peer returned a buffer that it was not lent");
  }

  @Override
  public void close() {
    Arrays.stream(slots).flatMap(Arrays::stream).forEach(StagedTransfers::free);
  }

  private void finish(Message message) {
    BulkTransfer.Completion completion = Objects.requireNonNull(message.completion);
    message.completion = null;
    message.source.clear();
    spareMessages.push(message);
    link.complete(completion);
  }

  private static void free(Slot slot) {
    if (slot.buffer != null) {
      slot.buffer.release();
    }
    slot.buffer = null;
    slot.message = null;
  }

  private @Nullable Slot freeSlotOf(Lane lane) {
    for (Slot slot : slots[lane.index]) {
      if (slot.message == null) {
        return slot;
      }
    }
    return null;
  }

  private boolean tryStage(Message message, Lane lane) {
    BufferPool pool = lane.rail.staging;
    Slot slot = freeSlotOf(lane);
    boolean allowed = slot != null && pool.available() > KEPT_FOR_TRANSFERS;
    BufferPool.Buffer buffer = allowed ? pool.take() : null;
    if (slot == null || buffer == null) {
      return false;
    }
    long size = message.source.size();
    long offset = message.stagedBytes;
    int piece = TransferQueue.pieceBytes(size, slots.length * MAX_UNREAD_PER_LANE);
    int bytes = (int) Math.min(Math.min(piece, pool.bufferBytes), size - offset);
    message.source.read(offset, buffer.address, bytes);
    registry.add(Counter.VERBS_COPIED_BYTES, bytes);
    message.stagedBytes += bytes;
    message.unread++;
    if (message.stagedBytes == size) {
      waiting.remove();
    }
    long location = (long) lane.index << Integer.SIZE | (buffer.address - pool.memory.address());
    slot.message = message;
    slot.buffer = buffer;
    slot.location = location;
    link.sendControl(
        FrameLayout.PIECE_READY,
        (long) message.targetNumber << Integer.SIZE | bytes,
        offset,
        location);
    return true;
  }
}
