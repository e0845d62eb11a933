package dev.rankwire.runtime.collective.reduce;

import dev.rankwire.runtime.collective.plan.BinomialTree;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/** Partial results flow up a {@link BinomialTree}, in rank order. Cost: (α + βn + γn)⌈log p⌉. */
public final class BinomialReduce {
  private BinomialReduce() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes, int root) {
    int widest = BinomialTree.width(team, root);
    long result = team.me() == root ? out : plan.scratch(widest > 1 ? bytes : 0);
    long partial = in;
    for (int width = 1; width < widest; width *= 2) {
      int child = BinomialTree.child(team, width, root);
      if (child < team.size()) {
        plan.receiveAndCombine(team, child, partial, result, bytes);
        partial = result;
      }
    }
    if (team.me() != root) {
      plan.send(team, BinomialTree.parent(team, root), partial, bytes);
    }
  }
}
