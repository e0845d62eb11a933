package dev.rankwire.runtime.collective.barrier;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/** Each round signals the member twice as far ahead as the last did. Cost: α⌈log p⌉. */
public final class DisseminationBarrier {
  private DisseminationBarrier() {}

  public static void plan(Plan plan, Team team) {
    for (int distance = 1; distance < team.size(); distance *= 2) {
      exchangeSignals(plan, team, team.after(distance), team.after(-distance));
    }
  }

  public static void exchangeSignals(Plan plan, Team team, int to, int from) {
    plan.signal(team, to);
    plan.receiveSignal(team, from);
    plan.await();
  }
}
