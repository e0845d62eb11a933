package dev.rankwire.runtime.collective.alltoall;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Planner;
import dev.rankwire.runtime.collective.plan.PodLayout;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * A pod's leader gathers all that its pod sends, swaps one message with each other leader, and
 * scatters what came. Cost: a gather and a scatter of np inside the pod, an all-to-all of the
 * leaders, and two copies.
 */
public final class TwoLevelAlltoall {
  private TwoLevelAlltoall() {}

  public static void plan(Planner planner, Team team, long in, long out, long bytes) {
    Plan plan = planner.plan();
    Team pod = team.pods().localTeam();
    long row = team.size() * bytes;
    long rows = plan.scratch(pod.me() == 0 ? pod.size() * row : 0);
    planner.gather(pod, in, rows, row, 0);
    if (pod.me() == 0) {
      swapRows(planner, team, rows, bytes);
    }
    planner.scatter(pod, rows, out, row, 0);
  }

  /** A message between leaders is ordered by receiving rank, and then by sending rank. */
  private static void swapRows(Planner planner, Team team, long rows, long bytes) {
    Plan plan = planner.plan();
    PodLayout pods = team.pods();
    int here = pods.size(pods.myPod());
    long row = team.size() * bytes;
    long leaving = plan.scratch(here * row);
    for (int position = 0; position < team.size(); position++) {
      for (int sender = 0; sender < here; sender++) {
        long block = rows + sender * row + pods.rankAt(position) * bytes;
        plan.copy(block, leaving + ((long) position * here + sender) * bytes, bytes);
      }
    }
    Blocks arriving = pods.blocks(plan, plan.scratch(here * row), here * bytes);
    planner.alltoallv(pods.leaders(), pods.blocks(plan, leaving, here * bytes), arriving);
    long block = arriving.place(0);
    for (int pod = 0; pod < pods.count(); pod++) {
      for (int receiver = 0; receiver < here; receiver++) {
        for (int position = pods.start(pod); position < pods.start(pod + 1); position++) {
          plan.copy(block, rows + receiver * row + pods.rankAt(position) * bytes, bytes);
          block += bytes;
        }
      }
    }
  }
}
