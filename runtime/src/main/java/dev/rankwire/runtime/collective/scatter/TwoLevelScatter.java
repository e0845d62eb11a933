package dev.rankwire.runtime.collective.scatter;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A scatter of the pods' blocks, and then one inside each pod. Cost: those two, and a copy at the
 * root if pods interleave; each pod gets one message from the network.
 */
public final class TwoLevelScatter {
  private TwoLevelScatter() {}

  public static void plan(Planner planner, Team team, long in, long out, long bytes, int root) {
    Plan plan = planner.plan();
    PodLayout pods = team.pods();
    long inPodOrder = in;
    if (team.me() == root && !pods.isContiguous()) {
      inPodOrder = plan.scratch(team.size() * bytes);
      for (int position = 0; position < team.size(); position++) {
        plan.copy(in + pods.rankAt(position) * bytes, inPodOrder + position * bytes, bytes);
      }
    }
    Blocks shares = pods.blocks(plan, inPodOrder, bytes);
    long share = shares.place(pods.myPod());
    Team leaders = pods.leaders(root);
    if (leaders.me() != Team.OUTSIDE) {
      long shareBytes = shares.bytes(pods.myPod());
      share = team.me() == root ? share : plan.scratch(shareBytes);
      planner.scatterv(leaders, shares, share, shareBytes, pods.podOf(root));
    }
    // In place, the root's block is where it belongs, and its buffer may be read-only.
    boolean inPlace = team.me() == root && out == in + root * bytes;
    long own = inPlace ? share + pods.localLeader(root) * bytes : out;
    planner.scatter(pods.localTeam(), share, own, bytes, pods.localLeader(root));
  }
}
