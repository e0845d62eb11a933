package dev.rankwire.runtime.collective.broadcast;

import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A broadcast to one rank of each pod, and then one inside each pod. Cost: those two; each pod
 * receives the message from the network once.
 */
public final class TwoLevelBroadcast {
  private TwoLevelBroadcast() {}

  public static void plan(Planner planner, PodLayout pods, long buffer, long bytes, int root) {
    Team leaders = pods.leaders(root);
    if (leaders.me() != Team.OUTSIDE) {
      planner.broadcast(leaders, buffer, bytes, pods.podOf(root));
    }
    planner.broadcast(pods.localTeam(), buffer, bytes, pods.localLeader(root));
  }
}
