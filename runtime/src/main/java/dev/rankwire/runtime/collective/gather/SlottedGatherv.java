package dev.rankwire.runtime.collective.gather;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Slots;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Short blocks go through a regular gather of {@link Slots}, and long ones straight to the root.
 * Cost: that collective of one slot, and α + βn for each long block.
 */
public final class SlottedGatherv {
  private SlottedGatherv() {}

  public static void plan(Planner planner, Team team, long in, long bytes, Blocks out, int root) {
    Plan plan = planner.plan();
    boolean isRoot = team.me() == root;
    long slot = plan.scratch(Slots.BYTES);
    long slots = plan.scratch(isRoot ? team.size() * Slots.BYTES : 0);
    plan.packSlot(in, slot, bytes);
    planner.gather(team, slot, slots, Slots.BYTES, root);
    if (isRoot) {
      Slots.unpack(plan, team, slots, out);
    }
    LinearGather.plan(
        plan, team, in, Slots.ifLong(bytes), isRoot ? Slots.longBlocks(plan, out) : out, root);
  }
}
