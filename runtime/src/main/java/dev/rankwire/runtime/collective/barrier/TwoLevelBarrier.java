package dev.rankwire.runtime.collective.barrier;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Ranks report to their pod's leader, which releases them once the leaders have met. Cost: two
 * messages inside the pod, and a barrier of the leaders.
 */
public final class TwoLevelBarrier {
  private TwoLevelBarrier() {}

  public static void plan(Planner planner, PodLayout pods) {
    Plan plan = planner.plan();
    Team pod = pods.localTeam();
    if (pod.me() != 0) {
      plan.signal(pod, 0);
      plan.receiveSignal(pod, 0);
      return;
    }
    for (int member = 1; member < pod.size(); member++) {
      plan.receiveSignal(pod, member);
    }
    plan.await();
    planner.barrier(pods.leaders());
    for (int member = 1; member < pod.size(); member++) {
      plan.signal(pod, member);
    }
  }
}
