package dev.rankwire.runtime.collective.allgather;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Each member passes on the block that it got last. Cost: (p - 1)α + βn(p - 1)/p for a result of n.
 */
public final class RingAllgather {
  private RingAllgather() {}

  /** Nothing is sent to {@code holder}, a member that has every block already, if there is one. */
  public static void plan(Plan plan, Team team, long in, Blocks out, int holder) {
    for (int round = 0; round < team.size() - 1; round++) {
      int leaving = team.after(-round);
      int arriving = team.after(-round - 1);
      if (round > 0) {
        plan.await();
      }
      if (team.after(1) != holder) {
        plan.send(team, team.after(1), round == 0 ? in : out.place(leaving), out.bytes(leaving));
      }
      if (team.me() != holder) {
        plan.receive(team, team.after(-1), out.place(arriving), out.bytes(arriving));
      }
    }
    plan.copy(in, out.place(team.me()), out.bytes(team.me()));
  }
}
