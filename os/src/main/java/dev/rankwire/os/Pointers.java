package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Converts between Java's values and the memory that C functions take pointers to. */
final class Pointers {
  /** The whole address space: an offset into it is an address. */
  @SuppressWarnings("restricted")
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private Pointers() {}

  /** The address of a copy of some bytes. A NUL follows them. */
  static long toCopy(Arena arena, byte[] bytes, int offset, int length) {
    MemorySegment copy = arena.allocate(length + 1L);
    MemorySegment.copy(bytes, offset, copy, JAVA_BYTE, 0, length);
    return copy.address();
  }

  static long toCString(Arena arena, byte[] text) {
    return toCopy(arena, text, 0, text.length);
  }

  /** The address of an array of C strings that ends with a null pointer. */
  static long toCStrings(Arena arena, List<byte[]> texts) {
    MemorySegment array = arena.allocate(JAVA_LONG, texts.size() + 1L);
    for (int i = 0; i < texts.size(); i++) {
      array.set(JAVA_LONG, (long) i * Long.BYTES, toCString(arena, texts.get(i)));
    }
    return array.address();
  }

  static String readString(long address) {
    return ALL.getString(address);
  }

  static long readLong(long address) {
    return ALL.get(JAVA_LONG, address);
  }

  static void writeLong(long address, long value) {
    ALL.set(JAVA_LONG, address, value);
  }

  static void writeTimespec(long address, long nanos) {
    writePair(address, nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND);
  }

  /** Fills a structure of two 64-bit members, such as an {@code iovec}. */
  static void writePair(long address, long first, long second) {
    ALL.set(JAVA_LONG, address, first);
    ALL.set(JAVA_LONG, address + Long.BYTES, second);
  }
}
