package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.connection.LinkControl;
import dev.rankwire.runtime.transport.verbs.rail.BufferPool;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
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
    final int targetNumber;
    final Region source;
    final BulkTransfer.Completion completion;
    long stagedBytes;
    int unread;

    Message(int targetNumber, Region source, BulkTransfer.Completion completion) {
      this.targetNumber = targetNumber;
      this.source = new Region().set(source);
      this.completion = completion;
    }
  }

  private record StagedPiece(Message message, Lane lane, BufferPool.Buffer buffer, long location) {}

  private final LinkControl link;
  private final List<Lane> lanes;
  private final TransferQueue transfers;
  private final IntFunction<@Nullable Region> targets;
  private final RegistrationCache cache;
  private final Registry registry;
  private final ArrayDeque<Message> waiting = new ArrayDeque<>();
  private final List<StagedPiece> unread = new ArrayList<>();
  private final int[] unreadByLane;
  private final int[] stagingKeys;
  private int nextLane;

  /**
   * @param targets the open receive buffer that has a number, or null
   */
  StagedTransfers(
      LinkControl link,
      List<Lane> lanes,
      TransferQueue transfers,
      IntFunction<@Nullable Region> targets,
      RegistrationCache cache,
      Registry registry) {
    this.link = link;
    this.lanes = lanes;
    this.transfers = transfers;
    this.targets = targets;
    this.cache = cache;
    this.registry = registry;
    this.unreadByLane = new int[lanes.size()];
    this.stagingKeys = lanes.stream().mapToInt(l -> l.path.peer().stagingKey()).toArray();
  }

  /** For a source that is not empty. */
  void start(int targetNumber, Region source, BulkTransfer.Completion completion) {
    waiting.add(new Message(targetNumber, source, completion));
    progress();
  }

  public boolean progress() {
    boolean any = false;
    for (int refusals = 0; !waiting.isEmpty() && refusals < unreadByLane.length; ) {
      boolean staged = tryStage(waiting.element(), lanes.get(nextLane));
      nextLane = (nextLane + 1) % unreadByLane.length;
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
        || laneIndex >= unreadByLane.length
        || bytes <= 0
        || offset < 0
        || offset > target.size() - bytes) {
      link.fail("a piece of a message fits no receive buffer");
      return;
    }
    Lane lane = lanes.get((int) laneIndex);
    long address = lane.path.peer().stagingAddress() + (int) location;
    transfers.start(
        new RdmaTransfer(
            new Region().set(target).slice(offset, bytes),
            new RdmaTransfer.Remote(address, stagingKeys, lane),
            RdmaTransfer.Kind.MESSAGE_GET,
            cache,
            () -> link.sendControl(FrameLayout.PIECE_READ, 0, 0, location)));
    link.activate();
  }

  public void onPieceRead(long words) {
    for (int i = 0; i < unread.size(); i++) {
      if (unread.get(i).location == FrameLayout.word(words, 2)) {
        StagedPiece piece = unread.remove(i);
        piece.buffer.release();
        unreadByLane[piece.lane.index]--;
        Message message = piece.message;
        if (--message.unread == 0 && message.stagedBytes == message.source.size()) {
          link.complete(message.completion);
        }
        return;
      }
    }
    link.fail("the peer returned a buffer that it was not lent");
  }

  @Override
  public void close() {
    unread.forEach(piece -> piece.buffer.release());
  }

  private boolean tryStage(Message message, Lane lane) {
    BufferPool pool = lane.rail.staging;
    boolean allowed =
        unreadByLane[lane.index] < MAX_UNREAD_PER_LANE && pool.available() > KEPT_FOR_TRANSFERS;
    BufferPool.Buffer buffer = allowed ? pool.take() : null;
    if (buffer == null) {
      return false;
    }
    long size = message.source.size();
    long offset = message.stagedBytes;
    int piece = TransferQueue.pieceBytes(size, unreadByLane.length * MAX_UNREAD_PER_LANE);
    int bytes = (int) Math.min(Math.min(piece, pool.bufferBytes), size - offset);
    message.source.read(offset, buffer.address, bytes);
    registry.add(Counter.VERBS_COPIED_BYTES, bytes);
    message.stagedBytes += bytes;
    message.unread++;
    if (message.stagedBytes == size) {
      waiting.remove();
    }
    long location = (long) lane.index << Integer.SIZE | (buffer.address - pool.memory.address());
    unread.add(new StagedPiece(message, lane, buffer, location));
    unreadByLane[lane.index]++;
    link.sendControl(
        FrameLayout.PIECE_READY,
        (long) message.targetNumber << Integer.SIZE | bytes,
        offset,
        location);
    return true;
  }
}
