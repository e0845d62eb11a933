package dev.rankwire.runtime.testing;

import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Native memory for jcstress, which makes millions of states and frees none. Blocks are handed out
 * in turn, so there must be more of them than states alive at once: see {@code bin/stress}.
 */
public final class StressMemory {
  private static final int BLOCKS = 64;

  private final MemorySegment[] blocks = new MemorySegment[BLOCKS];
  private final AtomicInteger turn = new AtomicInteger();

  public StressMemory(long bytes) {
    for (int i = 0; i < BLOCKS; i++) {
      blocks[i] = Arena.global().allocate(bytes, 64);
    }
  }

  /** A block whose first {@code dirtyBytes} are zero again. */
  public long next(long dirtyBytes) {
    long block = blocks[Math.floorMod(turn.getAndIncrement(), BLOCKS)].address();
    NativeMemory.ALL.asSlice(block, dirtyBytes).fill((byte) 0);
    return block;
  }
}
