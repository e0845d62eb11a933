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

/**
 * Copies bytes between native memory and a primitive array or heap segment. Each array type has its
 * own call, because the JIT makes a plain copy of it only when the layout is a constant.
 */
final class HeapCopy {
  private HeapCopy() {}

  static void toNative(Object heap, long offset, long address, long length) {
    long ends = offset | length;
    if (heap instanceof double[] array && (ends & 7) == 0) {
      if (length == Double.BYTES) {
        ALL.set(JAVA_DOUBLE_UNALIGNED, address, array[(int) (offset >> 3)]);
      } else {
        MemorySegment.copy(
            array, (int) (offset >> 3), ALL, JAVA_DOUBLE_UNALIGNED, address, (int) (length >> 3));
      }
    } else {
      otherToNative(heap, offset, address, length);
    }
  }

  static void fromNative(Object heap, long offset, long address, long length) {
    long ends = offset | length;
    if (heap instanceof double[] array && (ends & 7) == 0) {
      if (length == Double.BYTES) {
        array[(int) (offset >> 3)] = ALL.get(JAVA_DOUBLE_UNALIGNED, address);
      } else {
        MemorySegment.copy(
            ALL, JAVA_DOUBLE_UNALIGNED, address, array, (int) (offset >> 3), (int) (length >> 3));
      }
    } else {
      otherFromNative(heap, offset, address, length);
    }
  }

  private static void otherToNative(Object heap, long offset, long address, long length) {
    long ends = offset | length;
    if (heap instanceof byte[] array) {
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
      for (int i = 0; i < (int) length; i++) {
        ALL.set(JAVA_BYTE, address + i, array[(int) offset + i] ? (byte) 1 : (byte) 0);
      }
    } else {
      MemorySegment.copy(segmentOf(heap), offset, ALL, address, length);
    }
  }

  private static void otherFromNative(Object heap, long offset, long address, long length) {
    long ends = offset | length;
    if (heap instanceof byte[] array) {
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
      for (int i = 0; i < (int) length; i++) {
        array[(int) offset + i] = ALL.get(JAVA_BYTE, address + i) != 0;
      }
    } else {
      MemorySegment.copy(ALL, address, segmentOf(heap), offset, length);
    }
  }

  /** The slow way, for ranges that split an element. */
  private static MemorySegment segmentOf(Object heap) {
    return switch (heap) {
      case MemorySegment segment -> segment;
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
