package dev.rankwire.runtime.window;

import dev.rankwire.runtime.datatype.Runs;
import dev.rankwire.runtime.memory.Layout;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.StridedCopy;

/**
 * A piece of the target's datatype as it travels: strided runs in the order of the packed stream.
 * The origin writes the table, and the target copies by it. The last run may reach beyond the
 * piece.
 */
final class RunTable implements Runs.Visitor, Layout {
  static final int ENTRY_BYTES = 32;

  private static final int LENGTH = 8;
  private static final int STRIDE = 16;
  private static final int COUNT = 24;

  private long table;
  private int entries;
  private long room;
  private long covered;
  private boolean full;

  /** Starts a table at an address, which with the bytes that it covers may take {@code bytes}. */
  void beginWriting(long address, long bytes) {
    table = address;
    entries = 0;
    room = bytes;
    covered = 0;
    full = false;
  }

  @Override
  public void visit(long start, long length, long stride, long count) {
    full |= room <= ENTRY_BYTES;
    if (full) {
      return;
    }
    long entry = table + (long) entries++ * ENTRY_BYTES;
    NativeMemory.putLong(entry, start);
    NativeMemory.putLong(entry + LENGTH, length);
    NativeMemory.putLong(entry + STRIDE, stride);
    NativeMemory.putLong(entry + COUNT, count);
    long taken = Math.min(length * count, room - ENTRY_BYTES);
    covered += taken;
    room -= ENTRY_BYTES + taken;
  }

  int entries() {
    return entries;
  }

  /** The packed bytes that the written entries cover, and that there is room for. */
  long covered() {
    return covered;
  }

  /** Whether a table that came from another rank covers so many bytes, all inside these bounds. */
  static boolean staysWithin(long address, int entries, long bytes, long low, long high) {
    long left = bytes;
    for (long entry = address; left > 0; entry += ENTRY_BYTES) {
      if (entry >= address + (long) entries * ENTRY_BYTES) {
        return false;
      }
      long start = NativeMemory.getLong(entry);
      long length = NativeMemory.getLong(entry + LENGTH);
      long stride = NativeMemory.getLong(entry + STRIDE);
      long count = NativeMemory.getLong(entry + COUNT);
      if (length <= 0 || count <= 0) {
        return false;
      }
      long whole = Math.min(count, left / length);
      long rest = whole < count ? left % length : 0;
      if ((whole > 0 && !isInside(start, 0, 0, length, low, high))
          || (whole > 1 && !isInside(start, stride, whole - 1, length, low, high))
          || (rest > 0 && !isInside(start, stride, whole, rest, low, high))) {
        return false;
      }
      left -= whole * length + rest;
    }
    return true;
  }

  /** Visits the runs of the first {@code bytes} of a table that {@link #staysWithin} its bounds. */
  static void visitRuns(long address, long bytes, Runs.Visitor visitor) {
    for (long entry = address, left = bytes; left > 0; entry += ENTRY_BYTES) {
      long start = NativeMemory.getLong(entry);
      long length = NativeMemory.getLong(entry + LENGTH);
      long stride = NativeMemory.getLong(entry + STRIDE);
      long count = NativeMemory.getLong(entry + COUNT);
      long whole = Math.min(count, left / length);
      long rest = whole < count ? left % length : 0;
      visitor.visit(start, length, stride, whole);
      visitor.visit(start + whole * stride, rest, 0, 1);
      left -= whole * length + rest;
    }
  }

  private static boolean isInside(
      long start, long stride, long turn, long length, long low, long high) {
    try {
      long at = Math.addExact(start, Math.multiplyExact(stride, turn));
      return at >= low && Math.addExact(at, length) <= high;
    } catch (ArithmeticException e) {
      return false;
    }
  }

  /** Narrows a view of a window's segment to the first {@code bytes} that a table names. */
  Region select(Region segment, long address, long bytes) {
    table = address;
    return NativeMemory.getLong(table + LENGTH) >= bytes
        ? segment.select(NativeMemory.getLong(table), null, bytes)
        : segment.select(0, this, bytes);
  }

  /** After {@link #select}: where a byte of the packed stream lies in the segment. */
  long displacementOf(long streamOffset) {
    long skip = streamOffset;
    for (long entry = table; ; entry += ENTRY_BYTES) {
      long length = NativeMemory.getLong(entry + LENGTH);
      long count = NativeMemory.getLong(entry + COUNT);
      if (skip / length < count) {
        return NativeMemory.getLong(entry)
            + skip / length * NativeMemory.getLong(entry + STRIDE)
            + skip % length;
      }
      skip -= length * count;
    }
  }

  @Override
  public void pack(Region buffer, long streamOffset, long toAddress, long length) {
    copy(buffer, true, streamOffset, toAddress, length);
  }

  @Override
  public void unpack(Region buffer, long streamOffset, long fromAddress, long length) {
    copy(buffer, false, streamOffset, fromAddress, length);
  }

  private void copy(Region buffer, boolean pack, long streamOffset, long address, long bytes) {
    long skip = streamOffset;
    long done = 0;
    for (long entry = table; done < bytes; entry += ENTRY_BYTES) {
      long start = NativeMemory.getLong(entry);
      long length = NativeMemory.getLong(entry + LENGTH);
      long stride = NativeMemory.getLong(entry + STRIDE);
      long count = NativeMemory.getLong(entry + COUNT);
      long turn = Math.min(count, skip / length);
      for (skip -= turn * length; turn < count && done < bytes; skip = 0) {
        long piece = Math.min(length - skip, bytes - done);
        int runs = piece < length ? 1 : (int) Math.min(count - turn, (bytes - done) / length);
        long at = start + turn * stride + skip;
        StridedCopy.copy(buffer, pack, at, stride, address + done, piece, piece, runs);
        done += runs * piece;
        turn += runs;
      }
    }
  }
}
