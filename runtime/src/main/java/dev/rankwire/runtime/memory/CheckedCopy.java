package dev.rankwire.runtime.memory;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Copies that {@link Unchecked} may not make, between native memory and an array, a heap segment
 * or, for null, more native memory. Each array type has its own call, because the JIT makes a plain
 * copy of it only when the layout is a constant. As there, a copy of no bytes may lie anywhere.
 */
final class CheckedCopy {
  /** All but the top bit of each byte. */
  private static final long LOWER_BITS = 0x7f7f7f7f7f7f7f7fL;

  private CheckedCopy() {}

  static void toNative(@Nullable Object heap, long offset, long address, long length) {
    if (length == 0) {
      return;
    }
    long ends = offset | length;
    if (heap == null) {
      NativeMemory.copy(offset, address, length);
    } else if (heap instanceof double[] array && (ends & 7) == 0) {
      MemorySegment.copy(
          array, (int) (offset >> 3), ALL, JAVA_DOUBLE_UNALIGNED, address, (int) (length >> 3));
    } else if (heap instanceof byte[] array) {
      MemorySegment.copy(array, (int) offset, ALL, JAVA_BYTE, address, (int) length);
    } else if (heap instanceof int[] array && (ends & 3) == 0) {
      MemorySegment.copy(
          array, (int) (offset >> 2), ALL, JAVA_INT_UNALIGNED, address, (int) (length >> 2));
    } else if (heap instanceof long[] array && (ends & 7) == 0) {
      MemorySegment.copy(
          array, (int) (offset >> 3), ALL, JAVA_LONG_UNALIGNED, address, (int) (length >> 3));
    } else if (heap instanceof float[] array && (ends & 3) == 0) {
      MemorySegment.copy(
          array, (int) (offset >> 2), ALL, JAVA_FLOAT_UNALIGNED, address, (int) (length >> 2));
    } else if (heap instanceof short[] array && (ends & 1) == 0) {
      MemorySegment.copy(
          array, (int) (offset >> 1), ALL, JAVA_SHORT_UNALIGNED, address, (int) (length >> 1));
    } else if (heap instanceof char[] array && (ends & 1) == 0) {
      MemorySegment.copy(
          array, (int) (offset >> 1), ALL, JAVA_CHAR_UNALIGNED, address, (int) (length >> 1));
    } else if (heap instanceof boolean[] array) {
      fromBooleans(array, (int) offset, address, (int) length);
    } else {
      MemorySegment.copy(segmentOf(heap), offset, ALL, address, length);
    }
  }

  static void fromNative(@Nullable Object heap, long offset, long address, long length) {
    if (length == 0) {
      return;
    }
    long ends = offset | length;
    if (heap == null) {
      NativeMemory.copy(address, offset, length);
    } else if (heap instanceof double[] array && (ends & 7) == 0) {
      MemorySegment.copy(
          ALL, JAVA_DOUBLE_UNALIGNED, address, array, (int) (offset >> 3), (int) (length >> 3));
    } else if (heap instanceof byte[] array) {
      MemorySegment.copy(ALL, JAVA_BYTE, address, array, (int) offset, (int) length);
    } else if (heap instanceof int[] array && (ends & 3) == 0) {
      MemorySegment.copy(
          ALL, JAVA_INT_UNALIGNED, address, array, (int) (offset >> 2), (int) (length >> 2));
    } else if (heap instanceof long[] array && (ends & 7) == 0) {
      MemorySegment.copy(
          ALL, JAVA_LONG_UNALIGNED, address, array, (int) (offset >> 3), (int) (length >> 3));
    } else if (heap instanceof float[] array && (ends & 3) == 0) {
      MemorySegment.copy(
          ALL, JAVA_FLOAT_UNALIGNED, address, array, (int) (offset >> 2), (int) (length >> 2));
    } else if (heap instanceof short[] array && (ends & 1) == 0) {
      MemorySegment.copy(
          ALL, JAVA_SHORT_UNALIGNED, address, array, (int) (offset >> 1), (int) (length >> 1));
    } else if (heap instanceof char[] array && (ends & 1) == 0) {
      MemorySegment.copy(
          ALL, JAVA_CHAR_UNALIGNED, address, array, (int) (offset >> 1), (int) (length >> 1));
    } else if (heap instanceof boolean[] array) {
      toBooleans(array, (int) offset, address, (int) length);
    } else {
      MemorySegment.copy(ALL, address, segmentOf(heap), offset, length);
    }
  }

  private static void fromBooleans(boolean[] array, int offset, long address, int length) {
    if (Unchecked.ALLOWED) {
      Unchecked.copy(
          array, (long) Unchecked.baseOf(Element.BOOLEAN) + offset, null, address, length);
      return;
    }
    for (int i = 0; i < length; i++) {
      ALL.set(JAVA_BYTE, address + i, array[offset + i] ? (byte) 1 : (byte) 0);
    }
  }

  /** A byte that is not zero becomes 1, eight at a time where that is allowed. */
  private static void toBooleans(boolean[] array, int offset, long address, int length) {
    int i = Unchecked.ALLOWED ? length & -Long.BYTES : 0;
    if (i > 0) {
      long start = (long) Unchecked.baseOf(Element.BOOLEAN) + offset;
      for (long at = 0; at < i; at += Long.BYTES) {
        long word = Unchecked.getLong(null, address + at);
        long tops = (((word & LOWER_BITS) + LOWER_BITS) | word) & ~LOWER_BITS;
        Unchecked.putLong(array, start + at, tops >>> 7);
      }
    }
    for (; i < length; i++) {
      array[offset + i] = ALL.get(JAVA_BYTE, address + i) != 0;
    }
  }

  /** Copying through it is slow, but can split an element. */
  static MemorySegment segmentOf(Object heap) {
    return switch (heap) {
      case MemorySegment segment -> segment;
      case byte[] array -> MemorySegment.ofArray(array);
      case char[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case int[] array -> MemorySegment.ofArray(array);
      case long[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      case double[] array -> MemorySegment.ofArray(array);
      default -> throw new IllegalArgumentException("not heap memory: " + heap.getClass());
    };
  }
}
