package dev.rankwire.runtime.collective.allreduce;

import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A reduce inside each pod, an allreduce of the leaders, and a broadcast inside each pod. Cost:
 * those three; only one rank of a pod uses the network.
 */
public final class TwoLevelAllreduce {
  private TwoLevelAllreduce() {}

  public static void plan(Planner planner, PodLayout pods, long in, long out, long bytes) {
    Team pod = pods.localTeam();
    planner.reduce(pod, in, out, bytes, 0);
    if (pod.me() == 0) {
      planner.allreduce(pods.leaders(), out, out, bytes);
    }
    planner.broadcast(pod, out, bytes, 0);
  }
}
