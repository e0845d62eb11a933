package dev.rankwire.runtime.collective.reduce;

import dev.rankwire.runtime.collective.gather.LinearGather;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.reducescatter.RingReduceScatter;

/**
 * A {@link RingReduceScatter}, whose parts then go to the root. Commutative operations only. Cost:
 * 2(p - 1)α + (2βn + γn)(p - 1)/p.
 */
public final class RingReduce {
  private RingReduce() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes, int root) {
    Blocks parts = plan.blocks().addParts(in, bytes, plan.reduction().unitBytes(), team.size());
    Blocks results = plan.blocks().addPacked(out, parts, 0, team.size());
    long myBytes = parts.bytes(team.me());
    long mine = team.me() == root ? results.place(root) : plan.scratch(myBytes);
    RingReduceScatter.plan(plan, team, parts, mine);
    LinearGather.plan(plan, team, mine, myBytes, results, root);
  }
}
