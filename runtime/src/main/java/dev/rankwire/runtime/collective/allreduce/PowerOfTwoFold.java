package dev.rankwire.runtime.collective.allreduce;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Reduces the members that run an allreduce to a power of two. Of the first few pairs of
 * neighbours, the even member hands its operand to the odd one and gets the result from it, which
 * keeps rank order. Cost, unless p is a power of two: 2α + 2βn + γn.
 */
final class PowerOfTwoFold {
  private PowerOfTwoFold() {}

  /** How many members take part. They get virtual ranks, from 0. */
  static int virtualSize(Team team) {
    return Integer.highestOneBit(team.size());
  }

  /** This rank's virtual rank, or {@link Team#OUTSIDE} if it takes no part. */
  static int virtualRank(Team team) {
    if (!isPaired(team)) {
      return team.me() - pairs(team);
    }
    return team.me() % 2 == 0 ? Team.OUTSIDE : team.me() / 2;
  }

  static int memberAt(Team team, int virtualRank) {
    return virtualRank < pairs(team) ? 2 * virtualRank + 1 : virtualRank + pairs(team);
  }

  /** Returns where this rank's operand lies afterwards. */
  static long fold(Plan plan, Team team, long in, long out, long bytes) {
    if (!isPaired(team)) {
      return in;
    }
    if (virtualRank(team) == Team.OUTSIDE) {
      plan.send(team, team.me() + 1, in, bytes);
      plan.await();
    } else {
      plan.receiveAndCombine(team, team.me() - 1, in, out, bytes);
    }
    return out;
  }

  static void unfold(Plan plan, Team team, long out, long bytes) {
    if (virtualRank(team) == Team.OUTSIDE) {
      plan.receive(team, team.me() + 1, out, bytes);
    } else if (isPaired(team)) {
      plan.send(team, team.me() - 1, out, bytes);
    }
  }

  private static int pairs(Team team) {
    return team.size() - virtualSize(team);
  }

  private static boolean isPaired(Team team) {
    return team.me() < 2 * pairs(team);
  }
}
