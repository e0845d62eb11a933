package dev.rankwire.runtime.collective.alltoall;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Slots;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Short blocks go through a regular all-to-all of {@link Slots}, and long ones straight to their
 * owner. Cost: that collective of one slot, and α + βn for each long block.
 */
public final class SlottedAlltoallv {
  private SlottedAlltoallv() {}

  public static void plan(Planner planner, Team team, Blocks in, Blocks out) {
    Plan plan = planner.plan();
    long arriving = plan.scratch(team.size() * Slots.BYTES);
    planner.alltoall(team, Slots.pack(plan, in), arriving, Slots.BYTES);
    Slots.unpack(plan, team, arriving, out);
    PairwiseAlltoall.plan(plan, team, Slots.longBlocks(plan, in), Slots.longBlocks(plan, out));
  }
}
