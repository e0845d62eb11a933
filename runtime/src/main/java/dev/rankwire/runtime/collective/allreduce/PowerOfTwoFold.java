package dev.rankwire.runtime.collective.allreduce;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Leaves a power of two of a team's members to run an allreduce. Of the first few pairs of
 * neighbours, the even member hands its operand to the odd one and gets the result from it, which
 * keeps rank order. Cost, unless p is a power of two: 2α + 2βn + γn.
 */
final class PowerOfTwoFold {
  private PowerOfTwoFold() {}

  /** How many members take part. They are numbered from 0, by "seats". */
  static int seats(Team team) {
    return Integer.highestOneBit(team.size());
  }

  /** This rank's seat, or {@link Team#OUTSIDE}. */
  static int seat(Team team) {
    if (!isPaired(team)) {
      return team.me() - pairs(team);
    }
    return team.me() % 2 == 0 ? Team.OUTSIDE : team.me() / 2;
  }

  static int memberAt(Team team, int seat) {
    return seat < pairs(team) ? 2 * seat + 1 : seat + pairs(team);
  }

  /** Returns where this rank's operand lies afterwards. */
  static long fold(Plan plan, Team team, long in, long out, long bytes) {
    if (!isPaired(team)) {
      return in;
    }
    if (seat(team) == Team.OUTSIDE) {
      plan.send(team, team.me() + 1, in, bytes);
      plan.await();
    } else {
      plan.receiveAndCombine(team, team.me() - 1, in, out, bytes);
    }
    return out;
  }

  static void unfold(Plan plan, Team team, long out, long bytes) {
    if (seat(team) == Team.OUTSIDE) {
      plan.receive(team, team.me() + 1, out, bytes);
    } else if (isPaired(team)) {
      plan.send(team, team.me() - 1, out, bytes);
    }
  }

  private static int pairs(Team team) {
    return team.size() - seats(team);
  }

  private static boolean isPaired(Team team) {
    return team.me() < 2 * pairs(team);
  }
}
