package dev.rankwire.runtime.collective.shared;

import static dev.rankwire.runtime.collective.shared.SegmentLayout.CALL_AND_DIGEST;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.CAUSE;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.CELLS;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.FLAG;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.POSITION;
import static dev.rankwire.runtime.collective.shared.SegmentLayout.WAKE_BITS;

import dev.rankwire.runtime.memory.NativeMemory;
import java.util.Arrays;

/**
 * One member's view of the flags in a segment. docs/internals/memory-ordering.md has the argument.
 *
 * <p>A <em>round</em> is a call's number above the number of a round in that call, so members that
 * disagree on one call meet again in the next. Rounds wrap, and are compared by their difference. A
 * member <em>posts</em> a round by filling a cell of its own and setting the cell's flag to the
 * round. Its <em>position</em> is the first round that it may still read.
 */
final class Segment {
  /** No member, or no digest. */
  static final int NONE = -1;

  private static final int ROUND_BITS = 24;

  /**
   * Odd, so that calls use every cell in turn. Over 2, so that a short call shares none with the
   * last.
   */
  private static final int CELLS_PER_CALL = 3;

  private static final long FAR_AHEAD = 1L << 62;
  private static final int[] NOBODY = {};

  private final long memory;
  private final int me;
  private final long[] parts;
  private final long firstCell;
  private final long cellStride;
  private final long wakeBits;
  private final long wakeBitsEnd;

  /** For each member, a round that its position is known to have reached. */
  private final long[] reached;

  // What each of this member's cells holds, and for whom.
  private final long[] postedRounds = new long[CELLS];
  private final int[][] postedFor = new int[CELLS][];

  private long positionsRead;

  /** The memory starts as zeros, and calls count from 1. */
  Segment(long memory, SegmentLayout layout, int me) {
    this.memory = memory;
    this.me = me;
    parts = new long[layout.members()];
    for (int member = 0; member < parts.length; member++) {
      parts[member] = memory + layout.part(member);
    }
    firstCell = layout.cell(0);
    cellStride = layout.cell(1) - firstCell;
    wakeBits = parts[me] + WAKE_BITS;
    wakeBitsEnd = wakeBits + (long) Math.ceilDiv(parts.length, Long.SIZE) * Long.BYTES;
    reached = new long[parts.length];
    Arrays.fill(postedFor, NOBODY);
  }

  static long firstRoundOf(long call) {
    return call << ROUND_BITS;
  }

  /** The address of the cell in which a member posts a round. */
  long cell(int member, long round) {
    return parts[member] + firstCell + indexOf(round) * cellStride;
  }

  /** A member that may still read the cell that this round needs, or {@link #NONE}. */
  int lateReader(long round) {
    int index = indexOf(round);
    long old = postedRounds[index];
    for (int reader : postedFor[index]) {
      if (reached[reader] - old <= 0 && positionOf(reader) - old <= 0) {
        return reader;
      }
    }
    return NONE;
  }

  /** Once the cell is filled. The array must not change. */
  void post(long round, int[] readers) {
    NativeMemory.putLongRelease(cell(me, round) + FLAG, round);
    int index = indexOf(round);
    postedRounds[index] = round;
    postedFor[index] = readers;
  }

  boolean isPosted(long cell, long round) {
    return NativeMemory.getLongAcquire(cell + FLAG) == round;
  }

  /** Notes what a member's post has shown, which saves reading its position. */
  void hasReached(int member, long round) {
    reached[member] = round;
  }

  /** This member has finished reading all earlier rounds. */
  void moveTo(long round) {
    NativeMemory.putLongRelease(parts[me] + POSITION, round);
  }

  /** This member will take part in no call after this one. */
  void leaveForGood(long call) {
    moveTo(firstRoundOf(call) + FAR_AHEAD);
  }

  /** If so, all that the member will ever post in that call is visible. */
  boolean hasLeft(int member, long call) {
    return NativeMemory.getLongAcquire(parts[member] + POSITION) - firstRoundOf(call + 1) >= 0;
  }

  /** How often a position has been fetched since the last call. */
  long takePositionsRead() {
    long count = positionsRead;
    positionsRead = 0;
    return count;
  }

  /** Lets members that wait for this one compare their arguments with its own. */
  void showDigest(long call, int digest) {
    NativeMemory.putLongRelease(parts[me] + CALL_AND_DIGEST, firstRoundOf(call) | digest);
  }

  /** {@link #NONE} unless the member has shown one for that call. */
  int digestOf(int member, long call) {
    long digest = NativeMemory.getLongAcquire(parts[member] + CALL_AND_DIGEST) - firstRoundOf(call);
    return digest >>> ROUND_BITS == 0 ? (int) digest : NONE;
  }

  /** Records for all members why calls fail from now on. It is 0 at first. */
  void setCause(long cause) {
    NativeMemory.putLongRelease(memory + CAUSE, cause);
  }

  long cause() {
    return NativeMemory.getLongAcquire(memory + CAUSE);
  }

  /** Asks a member to wake this one when it next posts or moves. */
  void requestWakeUp(int member) {
    changeWakeBit(member, true);
  }

  /** False if the member has taken the request, and so owes a wake-up. */
  boolean withdrawWakeUp(int member) {
    return changeWakeBit(member, false);
  }

  boolean isWakeUpRequested() {
    long bits = NativeMemory.getLongAcquire(wakeBits);
    for (long word = wakeBits + Long.BYTES; word < wakeBitsEnd; word += Long.BYTES) {
      bits |= NativeMemory.getLongAcquire(word);
    }
    return bits != 0;
  }

  /** Whether this member must wake that one, for a request that is thereby used up. */
  boolean takeWakeUp(int member) {
    return changeBit(wakeBits, member, false);
  }

  private boolean changeWakeBit(int member, boolean set) {
    return changeBit(parts[member] + WAKE_BITS, me, set);
  }

  private static boolean changeBit(long bits, int index, boolean set) {
    long word = bits + (long) (index / Long.SIZE) * Long.BYTES;
    long bit = 1L << index;
    while (true) {
      long old = NativeMemory.getLongAcquire(word);
      if (((old & bit) != 0) == set) {
        return false;
      } else if (NativeMemory.compareAndSetLong(word, old, old ^ bit)) {
        return true;
      }
    }
  }

  private long positionOf(int member) {
    long position = NativeMemory.getLongAcquire(parts[member] + POSITION);
    positionsRead += position == reached[member] ? 0 : 1;
    reached[member] = position;
    return position;
  }

  private static int indexOf(long round) {
    return (int) ((round >>> ROUND_BITS) * CELLS_PER_CALL + round) & (CELLS - 1);
  }
}
