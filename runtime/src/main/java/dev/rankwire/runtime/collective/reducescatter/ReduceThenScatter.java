package dev.rankwire.runtime.collective.reducescatter;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A reduce-scatter as a reduce to the first member, which scatters the result. It serves any
 * operation. Cost: a reduce and a scatter.
 */
public final class ReduceThenScatter {
  private ReduceThenScatter() {}

  public static void plan(Planner planner, Team team, Blocks in, long out) {
    Plan plan = planner.plan();
    long result = plan.scratch(team.me() == 0 ? in.total() : 0);
    planner.reduce(team, in.place(0), result, in.total(), 0);
    Blocks results = plan.blocks().addPacked(result, in, 0, team.size());
    planner.scatterv(team, results, out, in.bytes(team.me()), 0);
  }
}
