package dev.rankwire.runtime.collective.scatter;

import dev.rankwire.runtime.collective.plan.BinomialTree;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Ever shorter runs of blocks flow down a {@link BinomialTree}. Cost: α⌈log p⌉ + βn(p - 1) for
 * blocks of n.
 */
public final class BinomialScatter {
  private BinomialScatter() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes, int root) {
    int widest = BinomialTree.width(team, root);
    int first = BinomialTree.start(team.me(), widest);
    long run = in;
    if (team.me() != root) {
      int members = BinomialTree.members(team, team.me(), widest);
      run = members == 1 ? out : plan.scratch(members * bytes);
      plan.receive(team, BinomialTree.parent(team, root), run, members * bytes);
      plan.await();
    }
    for (int width = widest / 2; width > 0; width /= 2) {
      int child = BinomialTree.child(team, width, root);
      if (child < team.size()) {
        long place = run + (BinomialTree.start(child, width) - first) * bytes;
        plan.send(team, child, place, BinomialTree.members(team, child, width) * bytes);
      }
    }
    plan.copy(run + (team.me() - first) * bytes, out, bytes);
  }
}
