package dev.rankwire.runtime.collective.neighbour;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Every block goes straight to its neighbour, all at once. Cost: d(α + βn) for d neighbours, with
 * the latencies overlapped.
 */
public final class NeighbourExchange {
  private NeighbourExchange() {}

  public static void plan(Plan plan, Team team, Neighbourhood neighbours, Blocks in, Blocks out) {
    int[] destinations = neighbours.destinations();
    for (int i = 0; i < destinations.length; i++) {
      if (destinations[i] >= 0) {
        plan.send(team, destinations[i], in.place(i), in.bytes(i));
      }
    }
    int[] sources = neighbours.sources();
    for (int i = 0; i < sources.length; i++) {
      // What goes down a dimension arrives from above. The order shows when a periodic dimension
      // of one or two ranks has the same neighbour on both sides.
      int block = neighbours.cartesian() ? i ^ 1 : i;
      if (sources[block] >= 0) {
        plan.receive(team, sources[block], out.place(block), out.bytes(block));
      }
    }
  }
}
