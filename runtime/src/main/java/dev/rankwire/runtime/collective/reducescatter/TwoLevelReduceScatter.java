package dev.rankwire.runtime.collective.reducescatter;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A reduce inside each pod, a reduce-scatter of the leaders, and a scatter inside each pod. Pods
 * must be runs of ranks. Cost: those three.
 */
public final class TwoLevelReduceScatter {
  private TwoLevelReduceScatter() {}

  public static void plan(Planner planner, PodLayout pods, Blocks in, long out) {
    Plan plan = planner.plan();
    Team pod = pods.localTeam();
    boolean leads = pod.me() == 0;
    int first = pods.start(pods.myPod());
    long partial = plan.scratch(leads ? in.total() : 0);
    long share = plan.scratch(leads ? in.span(first, first + pod.size()) : 0);
    planner.reduce(pod, in.place(0), partial, in.total(), 0);
    if (leads) {
      Blocks shares = plan.blocks();
      for (int other = 0; other < pods.count(); other++) {
        shares.add(partial + shares.total(), in.span(pods.start(other), pods.start(other + 1)));
      }
      planner.reduceScatter(pods.leaders(), shares, share);
    }
    Blocks results = plan.blocks().addPacked(share, in, first, first + pod.size());
    planner.scatterv(pod, results, out, results.bytes(pod.me()), 0);
  }
}
