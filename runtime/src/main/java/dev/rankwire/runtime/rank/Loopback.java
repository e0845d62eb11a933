package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import java.util.ArrayDeque;

/**
 * A rank's link to itself, which needs no transport. Frames wait in native blocks.
 *
 * <pre>payload length | word 0 | word 1 | word 2 | payload</pre>
 */
final class Loopback implements Link {
  private static final int LENGTH = 0;
  private static final int WORD_0 = 8;
  private static final int WORD_1 = 16;
  private static final int WORD_2 = 24;
  private static final int PAYLOAD = 64;
  private static final int MAX_PAYLOAD = 64 * 1024 - PAYLOAD;
  private static final int MAX_WAITING_BYTES = 256 * 1024;

  private final BlockAllocator blocks = new BlockAllocator(2L * MAX_WAITING_BYTES);
  private final ArrayDeque<Block> frames = new ArrayDeque<>();
  private final int rank;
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
    Block frame = blocks.allocate(PAYLOAD + length);
    long block = frame.address();
    NativeMemory.putInt(block + LENGTH, length);
    NativeMemory.putLong(block + WORD_0, word0);
    NativeMemory.putLong(block + WORD_1, word1);
    NativeMemory.putLong(block + WORD_2, word2);
    payload.read(offset, block + PAYLOAD, length);
    frames.add(frame);
    return true;
  }

  boolean hasFrame() {
    return !frames.isEmpty();
  }

  void deliverNext(FrameSink sink) {
    Block frame = frames.remove();
    long block = frame.address();
    int length = NativeMemory.getInt(block + LENGTH);
    sink.onFrame(
        rank,
        NativeMemory.getLong(block + WORD_0),
        NativeMemory.getLong(block + WORD_1),
        NativeMemory.getLong(block + WORD_2),
        block + PAYLOAD,
        length);
    blocks.free(frame);
    waitingBytes -= PAYLOAD + length;
  }

  void close() {
    frames.clear();
    blocks.close();
  }
}
