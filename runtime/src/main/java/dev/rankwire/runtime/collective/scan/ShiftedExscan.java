package dev.rankwire.runtime.collective.scan;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.Team;

/** A scan, whose results then move up by one member. Cost: that scan, and α + βn. */
public final class ShiftedExscan {
  private ShiftedExscan() {}

  public static void plan(Planner planner, Team team, long in, long out, long bytes) {
    Plan plan = planner.plan();
    long inclusive = plan.scratch(bytes);
    planner.scan(team, in, inclusive, bytes);
    if (team.me() + 1 < team.size()) {
      plan.send(team, team.me() + 1, inclusive, bytes);
    }
    if (team.me() > 0) {
      plan.receive(team, team.me() - 1, out, bytes);
    }
  }
}
