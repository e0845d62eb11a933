package dev.rankwire.runtime.collective.allreduce;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Rabenseifner's algorithm: partners split what they have and each combines one half, in rank
 * order, until every member holds a finished part; then the same partners, in reverse order, gather
 * the results. Cost: 2α⌊log p⌋ + (2βn + γn)(p - 1)/p, and a {@link PowerOfTwoFold}.
 */
public final class HalvingDoublingAllreduce {
  private HalvingDoublingAllreduce() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes) {
    long partial = PowerOfTwoFold.fold(plan, team, in, out, bytes);
    if (PowerOfTwoFold.virtualRank(team) != Team.OUTSIDE) {
      halve(plan, team, partial, out, bytes, 1);
    }
    PowerOfTwoFold.unfold(plan, team, out, bytes);
  }

  private static void halve(Plan plan, Team team, long in, long out, long bytes, int distance) {
    if (distance == PowerOfTwoFold.virtualSize(team)) {
      return;
    }
    int partner = PowerOfTwoFold.memberAt(team, PowerOfTwoFold.virtualRank(team) ^ distance);
    long unit = plan.reduction().unitBytes();
    long middle = bytes / unit / 2 * unit;
    boolean keepsFirstHalf = team.me() < partner;
    long kept = keepsFirstHalf ? 0 : middle;
    long given = keepsFirstHalf ? middle : 0;
    long keptBytes = keepsFirstHalf ? middle : bytes - middle;

    plan.send(team, partner, in + given, bytes - keptBytes);
    plan.receiveAndCombine(team, partner, in + kept, out + kept, keptBytes);
    halve(plan, team, out + kept, out + kept, keptBytes, 2 * distance);
    plan.send(team, partner, out + kept, keptBytes);
    plan.receive(team, partner, out + given, bytes - keptBytes);
    plan.await();
  }
}
