package dev.rankwire.runtime.collective;

/**
 * Ranks report to their pod's leader, which releases them once the leaders have met. Cost: two
 * messages inside the pod, and a barrier of the leaders.
 */
final class TwoLevelBarrier {
  private TwoLevelBarrier() {}

  static void plan(Planner planner, Pods pods) {
    Plan plan = planner.plan();
    Team pod = pods.neighbours();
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
