package dev.rankwire.runtime.collective.gather;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A gather inside each pod, and then of the pods' blocks. Cost: those two, and a copy at the root
 * if pods interleave; each pod sends one message to the network.
 */
public final class TwoLevelGather {
  private TwoLevelGather() {}

  public static void plan(Planner planner, Team team, long in, long out, long bytes, int root) {
    Plan plan = planner.plan();
    PodLayout pods = team.pods();
    Team leaders = pods.leaders(root);
    boolean leads = leaders.me() != Team.OUTSIDE;
    boolean reorders = team.me() == root && !pods.isContiguous();
    long inPodOrder = reorders ? plan.scratch(team.size() * bytes) : out;
    Blocks shares = pods.blocks(plan, inPodOrder, bytes);
    long shareBytes = shares.bytes(pods.myPod());
    long share =
        team.me() == root || !leads ? shares.place(pods.myPod()) : plan.scratch(shareBytes);

    planner.gather(pods.localTeam(), in, share, bytes, pods.localLeader(root));
    if (leads) {
      planner.gatherv(leaders, share, shareBytes, shares, pods.podOf(root));
    }
    for (int position = 0; reorders && position < team.size(); position++) {
      plan.copy(inPodOrder + position * bytes, out + pods.rankAt(position) * bytes, bytes);
    }
  }
}
