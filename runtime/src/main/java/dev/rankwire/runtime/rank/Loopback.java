package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;

/**
 * A rank's link to itself, which needs no transport. Frames wait in a list of native blocks.
 *
 * <pre>next block | payload length | word 0 | word 1 | word 2 | payload</pre>
 */
final class Loopback implements Link {
  private static final int LENGTH = 8;
  private static final int WORD_0 = 16;
  private static final int WORD_1 = 24;
  private static final int WORD_2 = 32;
  private static final int PAYLOAD = 64;
  private static final int MAX_PAYLOAD = 64 * 1024 - PAYLOAD;
  private static final int MAX_WAITING_BYTES = 256 * 1024;

  private final BlockAllocator blocks = new BlockAllocator();
  private final int rank;
  private long first;
  private long last;
  private int waitingBytes;

  Loopback(int rank) {
    this.rank = rank;
  }

  @Override
  public int maxPayload() {
    return MAX_PAYLOAD;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    if (waitingBytes >= MAX_WAITING_BYTES) {
      return false;
    }
    waitingBytes += PAYLOAD + length;
    long block = blocks.allocate(PAYLOAD + length);
    NativeMemory.putLong(block, 0);
    NativeMemory.putInt(block + LENGTH, length);
    NativeMemory.putLong(block + WORD_0, word0);
    NativeMemory.putLong(block + WORD_1, word1);
    NativeMemory.putLong(block + WORD_2, word2);
    payload.read(offset, block + PAYLOAD, length);
    if (first == 0) {
      first = block;
    } else {
      NativeMemory.putLong(last, block);
    }
    last = block;
    return true;
  }

  boolean hasFrame() {
    return first != 0;
  }

  void deliverNext(FrameSink sink) {
    long block = first;
    first = NativeMemory.getLong(block);
    int length = NativeMemory.getInt(block + LENGTH);
    sink.onFrame(
        rank,
        NativeMemory.getLong(block + WORD_0),
        NativeMemory.getLong(block + WORD_1),
        NativeMemory.getLong(block + WORD_2),
        block + PAYLOAD,
        length);
    blocks.free(block, PAYLOAD + length);
    waitingBytes -= PAYLOAD + length;
  }

  void close() {
    blocks.close();
  }
}
