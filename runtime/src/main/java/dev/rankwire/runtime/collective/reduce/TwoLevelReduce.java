package dev.rankwire.runtime.collective.reduce;

import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A reduce inside each pod, and then one over the pods' results. Cost: those two; each pod sends
 * one vector to the network.
 */
public final class TwoLevelReduce {
  private TwoLevelReduce() {}

  public static void plan(Planner planner, Team team, long in, long out, long bytes, int root) {
    PodLayout pods = team.pods();
    Team leaders = pods.leaders(root);
    boolean leads = leaders.me() != Team.OUTSIDE;
    long partial = team.me() == root || !leads ? out : planner.plan().scratch(bytes);
    planner.reduce(pods.localTeam(), in, partial, bytes, pods.localLeader(root));
    if (leads) {
      planner.reduce(leaders, partial, out, bytes, pods.podOf(root));
    }
  }
}
