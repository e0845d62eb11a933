package dev.rankwire.runtime.collective.allreduce;

import dev.rankwire.runtime.collective.allgather.RingAllgather;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.reducescatter.RingReduceScatter;

/**
 * A {@link RingReduceScatter} and then a {@link RingAllgather}. Commutative operations only. Cost:
 * 2(p - 1)α + (2βn + γn)(p - 1)/p.
 */
public final class RingAllreduce {
  private RingAllreduce() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes) {
    Blocks parts = plan.blocks().addParts(in, bytes, plan.reduction().unitBytes(), team.size());
    Blocks results = plan.blocks().addPacked(out, parts, 0, team.size());
    RingReduceScatter.plan(plan, team, parts, results.place(team.me()));
    RingAllgather.plan(plan, team, results.place(team.me()), results, Team.OUTSIDE);
  }
}
