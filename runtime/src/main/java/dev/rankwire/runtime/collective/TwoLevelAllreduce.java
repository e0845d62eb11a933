package dev.rankwire.runtime.collective;

/**
 * A reduce inside each pod, an allreduce of the leaders, and a broadcast inside each pod. Cost:
 * those three; only one rank of a pod uses the network.
 */
final class TwoLevelAllreduce {
  private TwoLevelAllreduce() {}

  static void plan(Planner planner, Pods pods, long in, long out, long bytes) {
    Team pod = pods.neighbours();
    planner.reduce(pod, in, out, bytes, 0);
    if (pod.me() == 0) {
      planner.allreduce(pods.leaders(), out, out, bytes);
    }
    planner.broadcast(pod, out, bytes, 0);
  }
}
