package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.VerbsLink;
import dev.rankwire.runtime.transport.verbs.eager.ReliableChannel;
import dev.rankwire.runtime.transport.verbs.rail.BufferPool;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Pushes to memory that the receiver cannot register, such as an array. The sender copies a piece
 * into a staging buffer and lends it; the receiver reads it, copies it out and says so. Several
 * pieces are under way on every lane, so the two copies and the wire overlap.
 *
 * <pre>
 * PIECE        invitation | length     offset in the message     lane | offset in staging memory
 * PIECE_TAKEN  0                       0                         the same last word
 * </pre>
 */
public final class StagedTransfers implements AutoCloseable {
  /**
   * A loan waits for the peer's program, so loans leave staging buffers for reads and writes, which
   * wait only for devices. One peer's loans also leave some for other peers'.
   */
  private static final int KEPT_FOR_TRANSFERS = 2;

  private static final int LOANS_PER_LANE = 4;

  private static final class Push {
    final int invitation;
    final Region source;
    final BulkTransfer.Completion completion;
    long lentBytes;
    int loans;

    Push(int invitation, Region source, BulkTransfer.Completion completion) {
      this.invitation = invitation;
      this.source = new Region().set(source);
      this.completion = completion;
    }
  }

  private record Loan(Push push, Lane lane, BufferPool.Buffer buffer, long place) {}

  private final VerbsLink link;
  private final ReliableChannel channel;
  private final Registry registry;
  private final ArrayDeque<Push> waiting = new ArrayDeque<>();
  private final List<Loan> loans = new ArrayList<>();
  private final int[] loansByLane;
  private final int[] stagingKeys;
  private int nextLane;

  public StagedTransfers(VerbsLink link, ReliableChannel channel, Registry registry) {
    this.link = link;
    this.channel = channel;
    this.registry = registry;
    this.loansByLane = new int[channel.lanes.size()];
    this.stagingKeys = channel.lanes.stream().mapToInt(l -> l.path.peer().stagingKey()).toArray();
  }

  /** For a source that is not empty. */
  void start(int invitation, Region source, BulkTransfer.Completion completion) {
    waiting.add(new Push(invitation, source, completion));
    progress();
  }

  public boolean progress() {
    boolean any = false;
    for (int refusals = 0; !waiting.isEmpty() && refusals < loansByLane.length; ) {
      boolean lent = tryLend(waiting.element(), channel.lanes.get(nextLane));
      nextLane = (nextLane + 1) % loansByLane.length;
      refusals = lent ? 0 : refusals + 1;
      any |= lent;
    }
    return any;
  }

  public boolean isIdle() {
    return waiting.isEmpty();
  }

  public void onPiece(long words) {
    int bytes = (int) FrameLayout.word(words, 0);
    long offset = FrameLayout.word(words, 1);
    long place = FrameLayout.word(words, 2);
    long laneIndex = place >>> Integer.SIZE;
    Region target =
        link.bulkTransfer().invited((int) (FrameLayout.word(words, 0) >>> Integer.SIZE));
    if (target == null
        || laneIndex >= loansByLane.length
        || bytes <= 0
        || offset < 0
        || offset > target.size() - bytes) {
      link.fail("a piece of a message fits no receive buffer");
      return;
    }
    Lane lane = channel.lanes.get((int) laneIndex);
    long address = lane.path.peer().stagingAddress() + (int) place;
    link.bulkTransfer()
        .read(
            channel,
            new RdmaTransfer.Remote(address, stagingKeys, lane),
            new Region().set(target).slice(offset, bytes),
            () -> channel.sendControl(FrameLayout.PIECE_TAKEN, 0, 0, place));
  }

  public void onPieceTaken(long words) {
    for (int i = 0; i < loans.size(); i++) {
      if (loans.get(i).place == FrameLayout.word(words, 2)) {
        Loan loan = loans.remove(i);
        loan.buffer.release();
        loansByLane[loan.lane.index]--;
        Push push = loan.push;
        if (--push.loans == 0 && push.lentBytes == push.source.size()) {
          link.complete(push.completion);
        }
        return;
      }
    }
    link.fail("the peer returned a buffer that it was not lent");
  }

  @Override
  public void close() {
    loans.forEach(loan -> loan.buffer.release());
  }

  private boolean tryLend(Push push, Lane lane) {
    BufferPool pool = lane.rail.staging;
    boolean allowed =
        loansByLane[lane.index] < LOANS_PER_LANE && pool.available() > KEPT_FOR_TRANSFERS;
    BufferPool.Buffer buffer = allowed ? pool.take() : null;
    if (buffer == null) {
      return false;
    }
    long size = push.source.size();
    long offset = push.lentBytes;
    int piece = TransferQueue.pieceBytes(size, loansByLane.length * LOANS_PER_LANE);
    int bytes = (int) Math.min(Math.min(piece, pool.bufferBytes), size - offset);
    push.source.read(offset, buffer.address, bytes);
    registry.add(Counter.VERBS_COPIED_BYTES, bytes);
    push.lentBytes += bytes;
    push.loans++;
    if (push.lentBytes == size) {
      waiting.remove();
    }
    long place = (long) lane.index << Integer.SIZE | (buffer.address - pool.memory.address());
    loans.add(new Loan(push, lane, buffer, place));
    loansByLane[lane.index]++;
    channel.sendControl(
        FrameLayout.PIECE, (long) push.invitation << Integer.SIZE | bytes, offset, place);
    return true;
  }
}
