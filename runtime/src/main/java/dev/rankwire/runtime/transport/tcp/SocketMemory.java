package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.BlockAllocator;

/**
 * The memory of all of a rank's {@link SocketBuffer}s.
 *
 * @param limit beyond this many bytes in all, a buffer shrinks whenever it is empty
 */
record SocketMemory(NativeBufferViews views, ArrayIo arrays, BlockAllocator blocks, long limit)
    implements AutoCloseable {
  /** Enough for one link to grow both ways with no call of the C library. */
  private static final long IDLE_BYTES = 1 << 20;

  SocketMemory(long limit) {
    this(new NativeBufferViews(), new ArrayIo(), new BlockAllocator(IDLE_BYTES), limit);
  }

  boolean isOverLimit() {
    return blocks.usedBytes() > limit;
  }

  @Override
  public void close() {
    blocks.close();
  }
}
