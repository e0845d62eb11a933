package dev.rankwire.runtime.collective.scatter;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Slots;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Short blocks go through a regular scatter of {@link Slots}, and long ones straight to their
 * owner. Cost: that collective of one slot, and α + βn for each long block.
 */
public final class SlottedScatterv {
  private SlottedScatterv() {}

  public static void plan(Planner planner, Team team, Blocks in, long out, long bytes, int root) {
    Plan plan = planner.plan();
    boolean isRoot = team.me() == root;
    long slot = plan.scratch(Slots.BYTES);
    planner.scatter(team, isRoot ? Slots.pack(plan, in) : slot, slot, Slots.BYTES, root);
    if (isRoot) {
      plan.copy(in.place(root), out, Slots.ifShort(bytes));
    } else {
      plan.unpackSlot(team, root, slot, out, bytes);
    }
    LinearScatter.plan(
        plan, team, isRoot ? Slots.longBlocks(plan, in) : in, out, Slots.ifLong(bytes), root);
  }
}
