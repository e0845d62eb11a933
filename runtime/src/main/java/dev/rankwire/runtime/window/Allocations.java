package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.Region;
import java.util.ArrayList;
import java.util.List;

/** The native memory that a window needs for its own work, which is all freed with it. */
final class Allocations implements AutoCloseable {
  final BlockAllocator blocks;

  private final List<Block> taken = new ArrayList<>();

  Allocations(BlockAllocator blocks) {
    this.blocks = blocks;
  }

  /** It starts on a cache line, and has any content. */
  Region allocate(int bytes) {
    Block block = blocks.allocate(bytes);
    taken.add(block);
    return new Region().wrapNative(block.address(), bytes);
  }

  @Override
  public void close() {
    taken.forEach(blocks::free);
    taken.clear();
  }
}
