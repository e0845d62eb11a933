package dev.rankwire.runtime.transport.shm;

import dev.rankwire.os.Futex;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.TransportException;

/** The receiving end of a rank's own inbox. */
final class InboxReader {
  /** Space is freed an eighth of a ring at a time, so senders mostly find HEAD in their cache. */
  private static final int CELL_BATCH = InboxLayout.CELL_COUNT / 8;

  private static final int LINE_BATCH = InboxLayout.DATA_LINES / 8;

  /** About as long as a round of polls, so that most frames come while their cell is watched. */
  private static final int SPINS = 64;

  private static final int MAX_FRAMES_PER_POLL = 32;

  private final long inbox;
  private final int[] peerBySlot;
  private final FrameSink sink;
  private final AbandonedCells abandoned;
  private int cell;
  private int line;
  private int freedCells;
  private int freedLines;

  InboxReader(long inbox, int[] peerBySlot, FrameSink sink) {
    this.inbox = inbox;
    this.peerBySlot = peerBySlot;
    this.sink = sink;
    abandoned = new AbandonedCells(inbox, peerBySlot.length);
  }

  /**
   * Delivers the next frame, if there is one, and further short ones while the sink wants them.
   * Stopping there lets the program post its next receive first, which saves that message a copy.
   */
  boolean poll() {
    long at = inbox + InboxLayout.cellOffset(cell);
    // Acquire: pairs with the sender's release of the flag.
    long flag = NativeMemory.getLongAcquire(at);
    if (!InboxLayout.isFlagOf(flag, cell)) {
      return abandoned.includes(cell) && skipCell();
    }
    int stop = cell + MAX_FRAMES_PER_POLL;
    do {
      deliver(at, flag);
      if (InboxLayout.linesFor(InboxLayout.lengthOf(flag)) > 0 || !sink.wantsMore()) {
        break;
      }
      at = inbox + InboxLayout.cellOffset(cell);
      flag = NativeMemory.getLongAcquire(at);
    } while (cell != stop && InboxLayout.isFlagOf(flag, cell));
    return true;
  }

  /** The process of the sender with this index in the pod has ended. */
  void onDeath(int sender) {
    abandoned.onDeath(sender);
  }

  /** A new sender has been given this index. */
  void onArrival(int sender) {
    abandoned.onArrival(sender);
  }

  boolean hasFrame() {
    long flag = NativeMemory.getLongAcquire(inbox + InboxLayout.cellOffset(cell));
    return InboxLayout.isFlagOf(flag, cell);
  }

  boolean expectFrame() {
    long at = inbox + InboxLayout.cellOffset(cell);
    for (int spin = 0; spin < SPINS; spin++) {
      if (InboxLayout.isFlagOf(NativeMemory.getLongAcquire(at), cell)) {
        return true;
      }
    }
    return false;
  }

  /** Once {@link #hasFrame}: see {@link ShmTransport#take}. */
  int take(long word0, long word1, Region payload) {
    long at = inbox + InboxLayout.cellOffset(cell);
    int length = InboxLayout.lengthOf(NativeMemory.getLong(at));
    if (NativeMemory.getLong(at + InboxLayout.WORD_0) != word0
        || NativeMemory.getLong(at + InboxLayout.WORD_1) != word1
        || length > payload.size()) {
      return -1;
    }
    payload.write(0, advance(at, length), length);
    freeIfDue();
    return length;
  }

  void await(long nanos) {
    // A volatile store is a full fence: a frame published before it is seen below.
    NativeMemory.putIntVolatile(inbox + InboxLayout.SLEEPING, 1);
    if (!hasFrame()) {
      Futex.await(inbox + InboxLayout.SLEEPING, 1, nanos, inbox + InboxLayout.TIMEOUT);
    }
    NativeMemory.putIntVolatile(inbox + InboxLayout.SLEEPING, 0);
  }

  private void deliver(long at, long flag) {
    int length = InboxLayout.lengthOf(flag);
    sink.onFrame(
        peerBySlot[InboxLayout.senderOf(flag)],
        NativeMemory.getLong(at + InboxLayout.WORD_0),
        NativeMemory.getLong(at + InboxLayout.WORD_1),
        NativeMemory.getLong(at + InboxLayout.WORD_2),
        advance(at, length),
        length);
    freeIfDue();
  }

  /** Moves past a frame, and returns the address of its payload, which is not yet freed. */
  private long advance(long at, int length) {
    int lines = InboxLayout.linesFor(length);
    if (lines == 0) {
      cell++;
      return at + InboxLayout.INLINE_PAYLOAD;
    } else if (length > InboxLayout.MAX_PAYLOAD) {
      throw new TransportException("something other than a rank wrote to shared memory");
    }
    int firstLine = InboxLayout.place(NativeMemory.getInt(at + InboxLayout.INLINE_PAYLOAD), lines);
    cell++;
    line = firstLine + lines;
    return inbox + InboxLayout.dataOffset(firstLine);
  }

  private boolean skipCell() {
    cell++;
    freeIfDue();
    return true;
  }

  private void freeIfDue() {
    if (cell - freedCells >= CELL_BATCH || line - freedLines >= LINE_BATCH) {
      freedCells = cell;
      freedLines = line;
      // Release: the sink's reads are over before a sender may overwrite.
      NativeMemory.putLongRelease(inbox + InboxLayout.HEAD, InboxLayout.position(cell, line));
    }
  }
}
