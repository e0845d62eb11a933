package dev.rankwire.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BlockAllocatorTest {
  private static final long IDLE_LIMIT = 1 << 20;

  @AutoClose private final BlockAllocator blocks = new BlockAllocator(IDLE_LIMIT);

  @Test
  void blocksAreApartAndWasteLittleAndOnlyTheLimitIsKept() {
    record Marked(Block block, long bytes, long mark) {}
    Random random = new Random(12);
    List<Marked> live = new ArrayList<>();
    for (long mark = 0; mark < 3000; mark++) {
      if (live.isEmpty() || random.nextBoolean()) {
        long bytes = 16 + random.nextLong(1L << random.nextInt(1, 22));
        Block block = blocks.allocate(bytes);
        assertThat(block.capacity()).isBetween(bytes, Math.max(64, bytes + bytes / 8));
        assertThat(block.address() % 64).isZero();
        NativeMemory.putLong(block.address(), mark);
        NativeMemory.putLong(block.address() + bytes - Long.BYTES, mark);
        live.add(new Marked(block, bytes, mark));
      } else {
        Marked old = live.remove(random.nextInt(live.size()));
        long address = old.block().address();
        assertThat(NativeMemory.getLong(address)).isEqualTo(old.mark());
        assertThat(NativeMemory.getLong(address + old.bytes() - Long.BYTES)).isEqualTo(old.mark());
        blocks.free(old.block());
      }
      long used = live.stream().mapToLong(each -> each.block().capacity()).sum();
      assertThat(blocks.usedBytes()).isEqualTo(used);
      assertThat(blocks.heldBytes()).isBetween(used, used + IDLE_LIMIT);
    }
    blocks.close();
    assertThat(blocks.heldBytes()).isZero();
  }

  /** A device's registration is reused for one owner, and dropped when its scope ends. */
  @Test
  void aBlockHasOneOwnerForAsLongAsItIsKept() {
    Region view = new Region();
    Block block = blocks.allocate(IDLE_LIMIT);
    block.showIn(view);
    MemorySegment owner = (MemorySegment) view.owner();
    blocks.free(block);
    block = blocks.allocate(IDLE_LIMIT);
    block.showIn(view);
    assertThat(view.owner()).isSameAs(owner);

    blocks.free(block);
    blocks.free(blocks.allocate(1));
    assertThat(owner.scope().isAlive()).isFalse();
  }

  @Test
  void moreThanThereIsIsAnError() {
    assertThatThrownBy(() -> blocks.allocate(1L << 60))
        .isInstanceOf(MpiFailure.class)
        .hasMessageContaining("cannot allocate");
  }
}
