package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one collective. A "place" is a long with a buffer's index in its upper bits and an
 * offset into that buffer's stream below, so that algorithms can add to it as to an address.
 */
public final class PlanBuffers {
  /** Buffers of up to 4 TiB, and two million of them. */
  private static final int OFFSET_BITS = 42;

  static final long SCRATCH = place(0, 0);
  public static final long SEND = place(1, 0);
  public static final long RECEIVE = place(2, 0);

  /** Scratch memory is handed out in whole cache lines. */
  public static final long ALIGNMENT = 64;

  private static final int FIXED = 3;

  /**
   * Scratch memory of up to this much lies on the heap, and is kept between runs, so that a short
   * reduction borrows none. It is less than one of the {@link Slots} or one exact accumulator,
   * which both need a native address.
   */
  private static final int MAX_HEAP_SCRATCH_BYTES = 128;

  private final long[] heapScratch = new long[MAX_HEAP_SCRATCH_BYTES / Long.BYTES];
  private final Region scratch = Region.of(heapScratch);
  private final Region send = new Region();
  private final Region receive = new Region();
  private Region[] regions = {scratch, send, receive};
  private int count = FIXED;
  private final BlockAllocator blocks;
  private @Nullable Block scratchBlock;

  public PlanBuffers(BlockAllocator blocks) {
    this.blocks = blocks;
  }

  static long place(int index, long offset) {
    return ((long) index << OFFSET_BITS) + offset;
  }

  static int index(long place) {
    return (int) (place >>> OFFSET_BITS);
  }

  public static long offset(long place) {
    return place & ((1L << OFFSET_BITS) - 1);
  }

  public Region region(long place) {
    return regions[index(place)];
  }

  public void bind(@Nullable Region source, @Nullable Region target) {
    if (source != null) {
      send.set(source);
    }
    if (target != null) {
      receive.set(target);
    }
  }

  /** Takes a further buffer, and returns its first place. */
  public long add(Region region) {
    if (count == regions.length) {
      regions = Arrays.copyOf(regions, 2 * count);
    }
    if (regions[count] == null) {
      regions[count] = new Region();
    }
    regions[count].set(region);
    return place(count++, 0);
  }

  /** Provides the scratch buffer for one run, or returns why it cannot. */
  public @Nullable MpiFailure reserveScratch(long bytes) {
    if (bytes > MAX_HEAP_SCRATCH_BYTES) {
      try {
        scratchBlock = blocks.allocate(bytes);
        scratchBlock.showIn(scratch);
      } catch (MpiFailure e) {
        return e;
      }
    }
    return null;
  }

  /** Once every transfer of the run is done, failed ones included. */
  public void releaseScratch() {
    if (scratchBlock != null) {
      scratch.wrap(heapScratch);
      blocks.free(scratchBlock);
      scratchBlock = null;
    }
  }

  /** Lets go of the program's buffers. */
  public void unbind() {
    send.clear();
    receive.clear();
    while (count > FIXED) {
      regions[--count].clear();
    }
  }
}
