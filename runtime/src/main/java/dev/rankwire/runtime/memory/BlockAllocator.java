package dev.rankwire.runtime.memory;

import dev.rankwire.os.Memory;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.MemorySegment.Scope;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Native memory from {@code malloc}, which is freed when its user says so, and at the latest on
 * closing. Freed blocks are kept for reuse up to a limit on all sizes together, so the steady state
 * calls no C. For one thread at a time.
 */
public final class BlockAllocator implements AutoCloseable {
  /** Sizes are rounded up to one of eight in each doubling, which wastes at most an eighth. */
  private static final int SIZE_BITS = 3;

  private static final int SIZE_CLASSES = Long.SIZE << SIZE_BITS;

  private final long idleLimit;
  private final @Nullable Block[] firstIdle = new Block[SIZE_CLASSES];
  private final Set<Block> held = new HashSet<>();
  private long heldBytes;
  private long idleBytes;

  /** It keeps at most {@code idleLimit} bytes that nobody uses. */
  public BlockAllocator(long idleLimit) {
    this.idleLimit = idleLimit;
  }

  /**
   * A block of at least {@code bytes}, with any content.
   *
   * @throws MpiFailure if the system has no memory for it
   */
  public Block allocate(long bytes) {
    long last = Math.max(bytes, Block.ALIGNMENT) - 1;
    int shift = Long.SIZE - 1 - SIZE_BITS - Long.numberOfLeadingZeros(last);
    int sizeClass = (shift << SIZE_BITS) + (int) (last >> shift);
    Block block = firstIdle[sizeClass];
    if (block == null) {
      return obtain(((last >> shift) + 1) << shift, sizeClass);
    }
    firstIdle[sizeClass] = block.nextIdle;
    block.nextIdle = null;
    idleBytes -= block.capacity();
    return block;
  }

  /** A block with a copy of a program's data. It makes {@code view} that copy. */
  public Block copy(Region data, Region view) {
    Scope arena = ArenaHolds.acquire(data.scope());
    try {
      Block block = allocate(data.size());
      data.read(0, block.address(), data.size());
      block.showIn(view);
      view.slice(0, data.size()).inOrder(data.order());
      return block;
    } finally {
      ArenaHolds.release(arena);
    }
  }

  /** Zeroed memory for a C structure, which is freed only on closing. */
  public MemorySegment allocateUntilClosed(long bytes) {
    return NativeMemory.ALL.asSlice(allocate(bytes).address(), bytes).fill((byte) 0);
  }

  /** Takes back a block that nothing will touch any more: no operation, peer or device. */
  public void free(Block block) {
    if (block.capacity() > idleLimit) {
      release(block);
      return;
    }
    if (idleBytes + block.capacity() > idleLimit) {
      // Otherwise sizes that the program has finished with would keep the room for ever.
      releaseIdle();
    }
    block.nextIdle = firstIdle[block.sizeClass];
    firstIdle[block.sizeClass] = block;
    idleBytes += block.capacity();
  }

  /** The bytes of the blocks that have been allocated and not freed. */
  public long usedBytes() {
    return heldBytes - idleBytes;
  }

  /** Those, and the bytes that are kept for reuse. */
  public long heldBytes() {
    return heldBytes;
  }

  @Override
  public void close() {
    releaseIdle();
    List.copyOf(held).forEach(this::release);
  }

  private Block obtain(long capacity, int sizeClass) {
    long start = Memory.malloc(capacity + Block.ALIGNMENT);
    if (start == 0) {
      throw new MpiFailure(
          ErrorClass.NO_MEM,
          "cannot allocate "
              + capacity
              + " bytes outside the heap; give the rank more memory, or use shorter messages");
    }
    Block block = new Block(start, capacity, sizeClass);
    held.add(block);
    heldBytes += capacity;
    return block;
  }

  private void releaseIdle() {
    for (int sizeClass = 0; idleBytes > 0; sizeClass++) {
      for (Block block = firstIdle[sizeClass]; block != null; block = block.nextIdle) {
        idleBytes -= block.capacity();
        release(block);
      }
      firstIdle[sizeClass] = null;
    }
  }

  private void release(Block block) {
    if (held.remove(block)) {
      heldBytes -= block.capacity();
      block.end();
      Memory.free(block.start);
    }
  }
}
