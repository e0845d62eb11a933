package dev.rankwire.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Blocks of native memory in power-of-two sizes, which are reused and given back only on closing,
 * so each size holds as much as its busiest moment needed. A free block stores the address of the
 * next.
 */
public final class BlockAllocator implements AutoCloseable {
  private static final int MIN_SHIFT = 6;
  private static final int SLAB_BYTES = 64 * 1024;

  private final long[] firstFree = new long[Integer.SIZE];

  private final Arena arena = Arena.ofShared();

  /** The address of a block of at least {@code bytes}, aligned to a cache line. */
  public long allocate(int bytes) {
    int shift = shiftFor(bytes);
    if (firstFree[shift] == 0) {
      addSlab(shift);
    }
    long block = firstFree[shift];
    firstFree[shift] = NativeMemory.getLong(block);
    return block;
  }

  /** Takes back a block, with the size that it was asked for. */
  public void free(long block, int bytes) {
    int shift = shiftFor(bytes);
    NativeMemory.putLong(block, firstFree[shift]);
    firstFree[shift] = block;
  }

  private void addSlab(int shift) {
    int blockBytes = 1 << shift;
    MemorySegment slab = arena.allocate(Math.max(SLAB_BYTES, blockBytes), 1 << MIN_SHIFT);
    for (long offset = 0; offset < slab.byteSize(); offset += blockBytes) {
      free(slab.address() + offset, blockBytes);
    }
  }

  @Override
  public void close() {
    arena.close();
  }

  private static int shiftFor(int bytes) {
    return Math.max(MIN_SHIFT, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, 1) - 1));
  }
}
