package dev.rankwire.runtime.io;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Runs of bytes within one aggregator's file domain, in the form in which they are sent to it. */
final class RunList {
  /** A start, a length, a stride and a count. */
  private static final int INTS_PER_ENTRY = 4;

  private int[] ints;
  private int size;

  /** A list to add to if {@code size} is 0, and otherwise one to receive so many ints into. */
  RunList(int size) {
    this.size = size;
    ints = new int[size];
  }

  void add(long start, long length, long stride, long count) {
    if (size == ints.length) {
      ints = Arrays.copyOf(ints, Math.max(INTS_PER_ENTRY, 2 * size));
    }
    ints[size++] = (int) start;
    ints[size++] = (int) length;
    ints[size++] = (int) stride;
    ints[size++] = (int) count;
  }

  int size() {
    return size;
  }

  Region region() {
    return Region.of(ints).slice(0, (long) size * Integer.BYTES);
  }

  /** The start of the first run. */
  int low() {
    return size == 0 ? Integer.MAX_VALUE : ints[0];
  }

  /** The end of the last run. */
  int high() {
    int last = size - INTS_PER_ENTRY;
    return size == 0 ? 0 : ints[last] + ints[last + 1] + ints[last + 2] * (ints[last + 3] - 1);
  }

  /** Copies packed bytes to their places in the collective buffer, and marks those. */
  void scatter(long packed, long buffer, BitSet filled) {
    copy(packed, buffer, filled);
  }

  /** Packs the bytes that the runs cover in the collective buffer. */
  void gather(long packed, long buffer) {
    copy(packed, buffer, null);
  }

  private void copy(long packed, long buffer, @Nullable BitSet filled) {
    long next = packed;
    for (int entry = 0; entry < size; entry += INTS_PER_ENTRY) {
      int length = ints[entry + 1];
      int at = ints[entry];
      for (int left = ints[entry + 3]; left > 0; left--, at += ints[entry + 2], next += length) {
        if (filled == null) {
          NativeMemory.copy(buffer + at, next, length);
        } else {
          NativeMemory.copy(next, buffer + at, length);
          filled.set(at, at + length);
        }
      }
    }
  }
}
