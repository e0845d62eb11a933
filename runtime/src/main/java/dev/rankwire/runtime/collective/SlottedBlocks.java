package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.alltoall.PairwiseAlltoall;
import dev.rankwire.runtime.collective.gather.LinearGather;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.scatter.LinearScatter;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;

/**
 * The v forms for many ranks. Only a block's two ends know its size, so nobody else could forward
 * it. Here short blocks ride in slots of one size through the regular collective, by its tree or
 * its two levels, and long ones go straight. A slot starts with its block's size, which the
 * receiver compares with its own count. Cost: the regular collective of one slot, and α + βn for
 * each long block.
 */
public final class SlottedBlocks {
  private SlottedBlocks() {}

  private static final long SHORT_BYTES = 128;
  private static final long SLOT_BYTES = Long.BYTES + SHORT_BYTES;

  static void gather(Planner planner, Team team, long in, long bytes, Blocks out, int root) {
    Plan plan = planner.plan();
    boolean isRoot = team.me() == root;
    long slot = plan.scratch(SLOT_BYTES);
    long slots = plan.scratch(isRoot ? team.size() * SLOT_BYTES : 0);
    plan.packSlot(in, slot, bytes);
    planner.gather(team, slot, slots, SLOT_BYTES, root);
    if (isRoot) {
      unpack(plan, team, slots, out);
    }
    LinearGather.plan(plan, team, in, ifLong(bytes), isRoot ? longOnes(plan, out) : out, root);
  }

  static void scatter(Planner planner, Team team, Blocks in, long out, long bytes, int root) {
    Plan plan = planner.plan();
    boolean isRoot = team.me() == root;
    long slot = plan.scratch(SLOT_BYTES);
    planner.scatter(team, isRoot ? pack(plan, in) : slot, slot, SLOT_BYTES, root);
    if (isRoot) {
      plan.copy(in.place(root), out, ifShort(bytes));
    } else {
      plan.unpackSlot(team, root, slot, out, bytes);
    }
    LinearScatter.plan(plan, team, isRoot ? longOnes(plan, in) : in, out, ifLong(bytes), root);
  }

  static void alltoall(Planner planner, Team team, Blocks in, Blocks out) {
    Plan plan = planner.plan();
    long arriving = plan.scratch(team.size() * SLOT_BYTES);
    planner.alltoall(team, pack(plan, in), arriving, SLOT_BYTES);
    unpack(plan, team, arriving, out);
    PairwiseAlltoall.plan(plan, team, longOnes(plan, in), longOnes(plan, out));
  }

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

  private static long pack(Plan plan, Blocks blocks) {
    long slots = plan.scratch(blocks.count() * SLOT_BYTES);
    for (int i = 0; i < blocks.count(); i++) {
      plan.packSlot(blocks.place(i), slots + i * SLOT_BYTES, blocks.bytes(i));
    }
    return slots;
  }

  private static void unpack(Plan plan, Team team, long slots, Blocks blocks) {
    for (int i = 0; i < blocks.count(); i++) {
      plan.unpackSlot(team, i, slots + i * SLOT_BYTES, blocks.place(i), blocks.bytes(i));
    }
  }

  private static Blocks longOnes(Plan plan, Blocks blocks) {
    Blocks longOnes = plan.blocks();
    for (int i = 0; i < blocks.count(); i++) {
      longOnes.add(blocks.place(i), ifLong(blocks.bytes(i)));
    }
    return longOnes;
  }

  private static long ifShort(long bytes) {
    return bytes <= SHORT_BYTES ? bytes : 0;
  }

  private static long ifLong(long bytes) {
    return bytes > SHORT_BYTES ? bytes : Plan.NONE;
  }
}
