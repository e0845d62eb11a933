package dev.rankwire.runtime.collective;

/**
 * A broadcast to one rank of each pod, and then one inside each pod. Cost: those two; each pod
 * receives the message from the network once.
 */
final class TwoLevelBroadcast {
  private TwoLevelBroadcast() {}

  static void plan(Planner planner, Pods pods, long buffer, long bytes, int root) {
    Team leaders = pods.leaders(root);
    if (leaders.me() != Team.OUTSIDE) {
      planner.broadcast(leaders, buffer, bytes, pods.podOf(root));
    }
    planner.broadcast(pods.neighbours(), buffer, bytes, pods.leaderHere(root));
  }
}
