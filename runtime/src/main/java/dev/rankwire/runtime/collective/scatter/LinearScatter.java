package dev.rankwire.runtime.collective.scatter;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/** Every block goes straight to its owner. Cost: (p - 1)(α + βn) for blocks of n. */
public final class LinearScatter {
  private LinearScatter() {}

  public static void plan(Plan plan, Team team, Blocks in, long out, long bytes, int root) {
    if (team.me() == root) {
      sendToOthers(plan, team, in);
      plan.copy(in.place(root), out, bytes);
    } else {
      plan.receive(team, root, out, bytes);
    }
  }

  /** Starts with the next member, so that senders do not all queue at the same receiver. */
  public static void sendToOthers(Plan plan, Team team, Blocks in) {
    for (int distance = 1; distance <= team.size(); distance++) {
      int member = team.after(distance);
      if (member != team.me()) {
        plan.send(team, member, in.place(member), in.bytes(member));
      }
    }
  }
}
