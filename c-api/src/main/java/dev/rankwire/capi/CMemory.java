package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_UNDEFINED;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/** Reads and writes what a C program points to. */
final class CMemory {
  private CMemory() {}

  static int getInt(long address) {
    return NativeMemory.getInt(address);
  }

  static long getLong(long address) {
    return NativeMemory.getLong(address);
  }

  static void putInt(long address, int value) {
    NativeMemory.putInt(address, value);
  }

  /** As the standard says of counts, a value that does not fit is {@code MPI_UNDEFINED}. */
  static void putInt(long address, long value) {
    putInt(address, value == (int) value ? (int) value : MPI_UNDEFINED);
  }

  static void putLong(long address, long value) {
    NativeMemory.putLong(address, value);
  }

  static String getString(long address) {
    return NativeMemory.ALL.getString(checkNotNull(address, "a string"));
  }

  /** Writes as much as fits {@code capacity} bytes with its NUL, and returns the length of that. */
  static int putString(long address, String text, int capacity) {
    checkNotNull(address, "the place for a string");
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    int length = Math.min(bytes.length, capacity - 1);
    MemorySegment.copy(bytes, 0, NativeMemory.ALL, ValueLayout.JAVA_BYTE, address, length);
    NativeMemory.ALL.set(ValueLayout.JAVA_BYTE, address + length, (byte) 0);
    return length;
  }

  static long checkNotNull(long address, String what) {
    if (address == 0) {
      throw new MpiFailure(ErrorClass.ARG, what + " is NULL");
    }
    return address;
  }

  /** Checks an array's length, and that the array exists unless it is empty. */
  static int length(long address, long length, String name) {
    if (length < 0 || length > Integer.MAX_VALUE) {
      throw new MpiFailure(ErrorClass.COUNT, name + " cannot have " + length + " entries");
    } else if (length > 0) {
      checkNotNull(address, name);
    }
    return (int) length;
  }
}
