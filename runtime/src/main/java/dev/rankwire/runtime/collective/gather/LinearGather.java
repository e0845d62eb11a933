package dev.rankwire.runtime.collective.gather;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/** Every block goes straight to the root. Cost: (p - 1)(α + βn) for blocks of n. */
public final class LinearGather {
  private LinearGather() {}

  public static void plan(Plan plan, Team team, long in, long bytes, Blocks out, int root) {
    if (team.me() == root) {
      plan.copy(in, out.place(root), bytes);
      receiveFromOthers(plan, team, out);
    } else {
      plan.send(team, root, in, bytes);
    }
  }

  public static void receiveFromOthers(Plan plan, Team team, Blocks out) {
    for (int member = 0; member < team.size(); member++) {
      if (member != team.me()) {
        plan.receive(team, member, out.place(member), out.bytes(member));
      }
    }
  }
}
