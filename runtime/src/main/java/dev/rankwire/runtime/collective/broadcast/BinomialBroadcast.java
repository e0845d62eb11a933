package dev.rankwire.runtime.collective.broadcast;

import dev.rankwire.runtime.collective.plan.BinomialTree;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/** The whole message flows down a {@link BinomialTree}. Cost: (α + βn)⌈log p⌉. */
public final class BinomialBroadcast {
  private BinomialBroadcast() {}

  public static void plan(Plan plan, Team team, long buffer, long bytes, int root) {
    if (team.me() != root) {
      plan.receive(team, BinomialTree.parent(team, root), buffer, bytes);
      plan.await();
    }
    for (int width = BinomialTree.width(team, root) / 2; width > 0; width /= 2) {
      int child = BinomialTree.child(team, width, root);
      if (child < team.size()) {
        plan.send(team, child, buffer, bytes);
      }
    }
  }
}
