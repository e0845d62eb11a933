package dev.rankwire.runtime.collective.scan;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Each round, a member combines its partial prefix with the equally long one before it. Cost: (α +
 * βn + γn)⌈log p⌉.
 */
public final class RecursiveDoublingScan {
  private RecursiveDoublingScan() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes) {
    long prefix = in;
    for (int distance = 1; distance < team.size(); distance *= 2) {
      if (team.me() + distance < team.size()) {
        plan.send(team, team.me() + distance, prefix, bytes);
      }
      if (team.me() >= distance) {
        plan.receiveAndCombine(team, team.me() - distance, prefix, out, bytes);
        prefix = out;
      }
    }
    plan.copy(prefix, out, bytes);
  }
}
