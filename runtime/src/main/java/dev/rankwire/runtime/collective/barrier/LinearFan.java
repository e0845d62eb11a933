package dev.rankwire.runtime.collective.barrier;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/** The halves of a barrier, by signals to and from member 0. Cost: (p - 1)α each. */
public final class LinearFan {
  private LinearFan() {}

  public static void in(Plan plan, Team team) {
    if (team.me() != 0) {
      plan.signal(team, 0);
    }
    for (int member = 1; member < team.size() && team.me() == 0; member++) {
      plan.receiveSignal(team, member);
    }
  }

  public static void out(Plan plan, Team team) {
    if (team.me() != 0) {
      plan.receiveSignal(team, 0);
    }
    for (int member = 1; member < team.size() && team.me() == 0; member++) {
      plan.signal(team, member);
    }
  }
}
