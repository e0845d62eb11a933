package dev.rankwire.runtime.collective.barrier;

import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Ranks report to their pod's leader, which releases them once the leaders have met. Cost: a fan-in
 * and a fan-out inside the pod, and a barrier of the leaders.
 */
public final class TwoLevelBarrier {
  private TwoLevelBarrier() {}

  public static void plan(Planner planner, PodLayout pods) {
    Team pod = pods.localTeam();
    planner.fanIn(pod);
    if (pod.me() == 0) {
      planner.barrier(pods.leaders());
    }
    planner.fanOut(pod);
  }
}
