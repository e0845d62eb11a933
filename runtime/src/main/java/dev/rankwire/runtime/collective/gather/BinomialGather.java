package dev.rankwire.runtime.collective.gather;

import dev.rankwire.runtime.collective.plan.BinomialTree;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Ever longer runs of blocks flow up a {@link BinomialTree}. Cost: α⌈log p⌉ + βn(p - 1) for blocks
 * of n.
 */
public final class BinomialGather {
  private BinomialGather() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes, int root) {
    int widest = BinomialTree.width(team, root);
    int first = BinomialTree.start(team.me(), widest);
    int members = BinomialTree.members(team, team.me(), widest);
    long run = team.me() == root ? out : members == 1 ? in : plan.scratch(members * bytes);
    for (int width = 1; width < widest; width *= 2) {
      int child = BinomialTree.child(team, width, root);
      if (child < team.size()) {
        long place = run + (BinomialTree.start(child, width) - first) * bytes;
        plan.receive(team, child, place, BinomialTree.members(team, child, width) * bytes);
      }
    }
    plan.copy(in, run + (team.me() - first) * bytes, bytes);
    if (team.me() != root) {
      plan.await();
      plan.send(team, BinomialTree.parent(team, root), run, members * bytes);
    }
  }
}
