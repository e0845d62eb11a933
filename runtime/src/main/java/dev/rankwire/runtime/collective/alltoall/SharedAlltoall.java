package dev.rankwire.runtime.collective.alltoall;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.SharedStep;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Short blocks, and the sizes of all, go through shared memory, and long blocks straight to their
 * owner. Cost: two copies of each short block, and α + βn for each long one.
 */
public final class SharedAlltoall {
  private SharedAlltoall() {}

  public static void plan(Plan plan, Team team, Blocks in, Blocks out) {
    SharedStep step = plan.shared(SharedStep.Kind.ALLTOALL);
    step.sent.set(in);
    step.received.set(out);
    PairwiseAlltoall.plan(plan, team, longBlocks(plan, in), longBlocks(plan, out));
  }

  private static Blocks longBlocks(Plan plan, Blocks all) {
    return plan.blocks().addLongerThan(SharedStep.MAX_BLOCK_BYTES, all);
  }
}
