package dev.rankwire.runtime.collective.broadcast;

import dev.rankwire.runtime.collective.allgather.RingAllgather;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.scatter.LinearScatter;

/**
 * The root scatters one part to each member, and the parts go round a ring. Cost: 2(p - 1)α + 2βn(p
 * - 1)/p.
 */
public final class ScatterAllgatherBroadcast {
  private ScatterAllgatherBroadcast() {}

  public static void plan(Plan plan, Team team, long buffer, long bytes, int root) {
    Blocks parts = plan.blocks().addParts(buffer, bytes, PlanBuffers.ALIGNMENT, team.size());
    long mine = parts.place(team.me());
    LinearScatter.plan(plan, team, parts, mine, parts.bytes(team.me()), root);
    plan.await();
    RingAllgather.plan(plan, team, mine, parts, root);
  }
}
