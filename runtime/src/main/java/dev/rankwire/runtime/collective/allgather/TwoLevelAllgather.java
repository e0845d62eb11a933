package dev.rankwire.runtime.collective.allgather;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A gather inside each pod, an allgather of the leaders, and a broadcast inside each pod. Cost:
 * those three and a copy; each pod receives the result from the network once.
 */
public final class TwoLevelAllgather {
  private TwoLevelAllgather() {}

  public static void plan(Planner planner, Team team, long in, Blocks out) {
    Plan plan = planner.plan();
    PodLayout pods = team.pods();
    Team pod = pods.localTeam();
    long scratch = plan.scratch(out.total());
    Blocks inPodOrder = plan.blocks();
    for (int position = 0; position < team.size(); position++) {
      inPodOrder.add(scratch + inPodOrder.total(), out.bytes(pods.rankAt(position)));
    }
    int first = pods.start(pods.myPod());
    long share = inPodOrder.place(first);

    Blocks here = plan.blocks().addPacked(share, inPodOrder, first, first + pod.size());
    planner.gatherv(pod, in, out.bytes(team.me()), here, 0);
    if (pod.me() == 0) {
      Blocks shares = plan.blocks();
      for (int other = 0; other < pods.count(); other++) {
        int start = pods.start(other);
        shares.add(inPodOrder.place(start), inPodOrder.span(start, pods.start(other + 1)));
      }
      planner.allgather(pods.leaders(), share, shares);
    }
    planner.broadcast(pod, scratch, out.total(), 0);
    for (int position = 0; position < team.size(); position++) {
      long place = out.place(pods.rankAt(position));
      plan.copy(inPodOrder.place(position), place, inPodOrder.bytes(position));
    }
  }
}
