package dev.rankwire.runtime.collective.barrier;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Every member signals every other, in one round. Where ranks share cores, each then has to be
 * scheduled only once. Cost: (p - 1)α, with the latencies overlapped.
 */
public final class LinearBarrier {
  private LinearBarrier() {}

  public static void plan(Plan plan, Team team) {
    for (int distance = 1; distance < team.size(); distance++) {
      plan.signal(team, team.after(distance));
    }
    for (int distance = 1; distance < team.size(); distance++) {
      plan.receiveSignal(team, team.after(-distance));
    }
  }
}
