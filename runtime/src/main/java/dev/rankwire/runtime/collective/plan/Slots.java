package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;

/**
 * Cells of one size, in which short blocks of different sizes travel through a regular collective.
 * In a v collective only a block's two ends know its size, so no other rank could forward it bare.
 * A slot starts with its block's size, which the receiver compares with its own count. The slot of
 * a long block holds only that size.
 */
public final class Slots {
  private Slots() {}

  public static final long MAX_BLOCK_BYTES = 128;
  public static final long BYTES = Long.BYTES + MAX_BLOCK_BYTES;

  /** Carries out {@link Step.Action#PACK_SLOT}. */
  public static void write(Region block, long at, long bytes, long slot) {
    NativeMemory.putLong(slot, bytes);
    block.read(at, slot + Long.BYTES, ifShort(bytes));
  }

  /** Carries out {@link Step.Action#UNPACK_SLOT}, and returns the size that the sender gave. */
  public static long read(long slot, Region block, long at, long bytes) {
    long sent = NativeMemory.getLong(slot);
    if (sent == bytes) {
      block.write(at, slot + Long.BYTES, ifShort(bytes));
    }
    return sent;
  }

  public static long pack(Plan plan, Blocks blocks) {
    long slots = plan.scratch(blocks.count() * BYTES);
    for (int i = 0; i < blocks.count(); i++) {
      plan.packSlot(blocks.place(i), slots + i * BYTES, blocks.bytes(i));
    }
    return slots;
  }

  public static void unpack(Plan plan, Team team, long slots, Blocks blocks) {
    for (int i = 0; i < blocks.count(); i++) {
      plan.unpackSlot(team, i, slots + i * BYTES, blocks.place(i), blocks.bytes(i));
    }
  }

  public static Blocks longBlocks(Plan plan, Blocks blocks) {
    return plan.blocks().addLongerThan(MAX_BLOCK_BYTES, blocks);
  }

  public static long ifShort(long bytes) {
    return bytes <= MAX_BLOCK_BYTES ? bytes : 0;
  }

  public static long ifLong(long bytes) {
    return bytes > MAX_BLOCK_BYTES ? bytes : Plan.NONE;
  }
}
