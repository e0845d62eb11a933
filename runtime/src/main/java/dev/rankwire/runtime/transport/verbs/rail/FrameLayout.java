package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.memory.NativeMemory;

/**
 * The layout of a frame on a reliable connection, in the byte order of the machine.
 *
 * <pre>
 *  0 sequence   4 source rank   8 kind | payload length   12 send credits | ring credits
 * 16 word 0    24 word 1       32 word 2                  40 payload
 * </pre>
 *
 * Only data has a sequence number and needs credit. Every frame returns credit.
 */
public final class FrameLayout {
  public static final int MAX_PAYLOAD = 16 * 1024;

  public static final int SEQUENCE = 0;
  public static final int SOURCE = 4;
  public static final int KIND_AND_LENGTH = 8;
  public static final int CREDITS = 12;
  public static final int WORDS = 16;
  public static final int WORDS_BYTES = 3 * Long.BYTES;
  public static final int PAYLOAD = WORDS + WORDS_BYTES;

  /** Whole cache lines. */
  public static final int BUFFER_BYTES = MAX_PAYLOAD + 64;

  /** A frame for the sink. */
  public static final int DATA = 0;

  /** A frame that only returns credit. */
  public static final int CREDIT = 1;

  /** The sender has a ring for the receiver's frames: its address and key. */
  public static final int RING = 2;

  /** A piece of a long message is in the sender's staging buffer, for the receiver to read. */
  public static final int PIECE_READY = 3;

  /** That piece has been read. */
  public static final int PIECE_READ = 4;

  private FrameLayout() {}

  public static int kind(long frame) {
    return NativeMemory.getInt(frame + KIND_AND_LENGTH) >>> 16;
  }

  public static int length(long frame) {
    return NativeMemory.getInt(frame + KIND_AND_LENGTH) & 0xffff;
  }

  public static void putWords(long address, long word0, long word1, long word2) {
    NativeMemory.putLong(address, word0);
    NativeMemory.putLong(address + Long.BYTES, word1);
    NativeMemory.putLong(address + 2 * Long.BYTES, word2);
  }

  public static long word(long words, int index) {
    return NativeMemory.getLong(words + (long) Long.BYTES * index);
  }
}
