package dev.rankwire.runtime.collective.allreduce;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Partners twice as far apart each round swap whole vectors, and both combine them in rank order.
 * Cost: (α + βn + γn)⌊log p⌋, and a {@link PowerOfTwoFold}.
 */
public final class RecursiveDoublingAllreduce {
  private RecursiveDoublingAllreduce() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes) {
    long partial = PowerOfTwoFold.fold(plan, team, in, out, bytes);
    int virtualRank = PowerOfTwoFold.virtualRank(team);
    if (virtualRank != Team.OUTSIDE) {
      for (int distance = 1; distance < PowerOfTwoFold.virtualSize(team); distance *= 2) {
        int partner = PowerOfTwoFold.memberAt(team, virtualRank ^ distance);
        plan.send(team, partner, partial, bytes);
        plan.receiveAndCombine(team, partner, partial, out, bytes);
        partial = out;
      }
    }
    PowerOfTwoFold.unfold(plan, team, out, bytes);
  }
}
