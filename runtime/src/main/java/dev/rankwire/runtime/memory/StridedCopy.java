package dev.rankwire.runtime.memory;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

/**
 * Copies equal runs of bytes that lie at even distances. A general copy takes several nanoseconds
 * to start, so short runs of native memory and of {@code double[]} are moved word by word.
 */
final class StridedCopy {
  private static final int MAX_SHORT_BYTES = 32;

  private StridedCopy() {}

  static void between(long from, long fromStride, long to, long toStride, long bytes, int runs) {
    if (bytes == Long.BYTES) {
      for (int i = 0; i < runs; i++, from += fromStride, to += toStride) {
        NativeMemory.putLong(to, NativeMemory.getLong(from));
      }
    } else if (bytes == Integer.BYTES) {
      for (int i = 0; i < runs; i++, from += fromStride, to += toStride) {
        NativeMemory.putInt(to, NativeMemory.getInt(from));
      }
    } else if (bytes == 1) {
      for (int i = 0; i < runs; i++, from += fromStride, to += toStride) {
        ALL.set(JAVA_BYTE, to, ALL.get(JAVA_BYTE, from));
      }
    } else if (bytes > Long.BYTES && bytes <= MAX_SHORT_BYTES) {
      // Column by column. The last may overlap the one before, and so needs no remainder.
      for (long done = 0; done < bytes; done += Long.BYTES) {
        long at = Math.min(done, bytes - Long.BYTES);
        between(from + at, fromStride, to + at, toStride, Long.BYTES, runs);
      }
    } else {
      for (int i = 0; i < runs; i++, from += fromStride, to += toStride) {
        NativeMemory.copy(from, to, bytes);
      }
    }
  }

  static void toNative(
      Object heap, long offset, long stride, long to, long toStride, long bytes, int runs) {
    if (heap instanceof double[] array && isFewDoubles(offset | stride, bytes)) {
      for (long at = 0; at < bytes; at += Double.BYTES) {
        long index = (offset + at) / Double.BYTES;
        long address = to + at;
        for (int i = 0; i < runs; i++, index += stride / Double.BYTES, address += toStride) {
          ALL.set(JAVA_DOUBLE_UNALIGNED, address, array[(int) index]);
        }
      }
    } else {
      for (int i = 0; i < runs; i++) {
        HeapCopy.toNative(heap, offset + i * stride, to + i * toStride, bytes);
      }
    }
  }

  static void fromNative(
      Object heap, long offset, long stride, long from, long fromStride, long bytes, int runs) {
    if (heap instanceof double[] array && isFewDoubles(offset | stride, bytes)) {
      for (long at = 0; at < bytes; at += Double.BYTES) {
        long index = (offset + at) / Double.BYTES;
        long address = from + at;
        for (int i = 0; i < runs; i++, index += stride / Double.BYTES, address += fromStride) {
          array[(int) index] = ALL.get(JAVA_DOUBLE_UNALIGNED, address);
        }
      }
    } else {
      for (int i = 0; i < runs; i++) {
        HeapCopy.fromNative(heap, offset + i * stride, from + i * fromStride, bytes);
      }
    }
  }

  private static boolean isFewDoubles(long positions, long bytes) {
    return bytes <= MAX_SHORT_BYTES && ((positions | bytes) & (Double.BYTES - 1)) == 0;
  }
}
