package dev.rankwire.runtime.collective.alltoall;

import dev.rankwire.runtime.collective.gather.LinearGather;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.scatter.LinearScatter;

/**
 * All blocks are under way at once. Not in place. Cost: (p - 1)(α + βn) for blocks of n, with the
 * latencies overlapped.
 */
public final class LinearAlltoall {
  private LinearAlltoall() {}

  public static void plan(Plan plan, Team team, Blocks in, Blocks out) {
    LinearScatter.sendToOthers(plan, team, in);
    if (team.me() != Team.OUTSIDE) {
      plan.copy(in.place(team.me()), out.place(team.me()), out.bytes(team.me()));
    }
    LinearGather.receiveFromOthers(plan, team, out);
  }
}
