package dev.rankwire.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * Native memory by address. Nothing checks bounds or lifetime, so the caller is responsible for
 * both. Where {@link Unchecked} is not allowed, one constant segment stands in for it.
 */
public final class NativeMemory {
  /** The whole address space: an offset into it is an address. */
  @SuppressWarnings("restricted")
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  /** A separate class, because making them costs start-up time. */
  private static final class Handles {
    static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
  }

  private NativeMemory() {}

  public static long getLong(long address) {
    return Unchecked.ALLOWED
        ? Unchecked.getLong(null, address)
        : ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
  }

  public static void putLong(long address, long value) {
    if (Unchecked.ALLOWED) {
      Unchecked.putLong(null, address, value);
    } else {
      ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }
  }

  public static int getInt(long address) {
    return Unchecked.ALLOWED
        ? Unchecked.getInt(null, address)
        : ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
  }

  public static void putInt(long address, int value) {
    if (Unchecked.ALLOWED) {
      Unchecked.putInt(null, address, value);
    } else {
      ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
    }
  }

  public static long getLongAcquire(long address) {
    return Unchecked.ALLOWED
        ? Unchecked.getLongVolatile(address)
        : (long) Handles.LONG.getAcquire(ALL, address);
  }

  public static void putLongRelease(long address, long value) {
    if (Unchecked.ALLOWED) {
      Unchecked.putLongRelease(address, value);
    } else {
      Handles.LONG.setRelease(ALL, address, value);
    }
  }

  public static boolean compareAndSetLong(long address, long expected, long value) {
    return Unchecked.ALLOWED
        ? Unchecked.compareAndSetLong(address, expected, value)
        : Handles.LONG.compareAndSet(ALL, address, expected, value);
  }

  public static int getIntAcquire(long address) {
    return Unchecked.ALLOWED
        ? Unchecked.getIntVolatile(address)
        : (int) Handles.INT.getAcquire(ALL, address);
  }

  public static void putIntVolatile(long address, int value) {
    if (Unchecked.ALLOWED) {
      Unchecked.putIntVolatile(address, value);
    } else {
      Handles.INT.setVolatile(ALL, address, value);
    }
  }

  /** Copies between ranges that may overlap. */
  public static void copy(long from, long to, long length) {
    if (Unchecked.ALLOWED) {
      Unchecked.copy(null, from, null, to, length);
    } else {
      MemorySegment.copy(ALL, from, ALL, to, length);
    }
  }

  public static byte[] toBytes(long address, int length) {
    byte[] bytes = new byte[length];
    MemorySegment.copy(ALL, ValueLayout.JAVA_BYTE, address, bytes, 0, length);
    return bytes;
  }
}
