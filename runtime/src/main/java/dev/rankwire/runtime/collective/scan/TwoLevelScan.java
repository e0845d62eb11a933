package dev.rankwire.runtime.collective.scan;

import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A scan inside each pod, whose last rank then learns the total of the pods before and shares it.
 * Pods must be runs of ranks. Cost: a scan and a broadcast inside the pod, an exclusive scan across
 * pods, and γn.
 */
public final class TwoLevelScan {
  private TwoLevelScan() {}

  public static void plan(Planner planner, PodLayout pods, long in, long out, long bytes) {
    Team pod = pods.localTeam();
    long before = planner.plan().scratch(bytes);
    planner.scan(pod, in, out, bytes);
    if (pods.lastRanks().me() != Team.OUTSIDE) {
      planner.exscan(pods.lastRanks(), out, before, bytes);
    }
    if (pods.myPod() > 0) {
      planner.broadcast(pod, before, bytes, pod.size() - 1);
      planner.plan().combine(before, out, out, bytes);
    }
  }
}
