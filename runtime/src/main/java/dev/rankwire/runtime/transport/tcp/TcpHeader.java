package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.NativeMemory;

/**
 * What comes before each payload on a socket, in the machine's byte order.
 *
 * <pre>
 * a frame                      its length | word 0      | word 1     | word 2
 * a piece of a long message    PIECE      | its target  | its length | -
 * </pre>
 */
final class TcpHeader {
  static final int BYTES = 32;
  static final long PIECE = Long.MIN_VALUE;

  private TcpHeader() {}

  static void write(long header, long length, long word0, long word1, long word2) {
    NativeMemory.putLong(header, length);
    NativeMemory.putLong(header + 8, word0);
    NativeMemory.putLong(header + 16, word1);
    NativeMemory.putLong(header + 24, word2);
  }

  static long length(long header) {
    return NativeMemory.getLong(header);
  }

  static long word(long header, int number) {
    return NativeMemory.getLong(header + 8 + 8L * number);
  }
}
