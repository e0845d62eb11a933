package dev.rankwire.runtime.collective.alltoall;

import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Bruck's algorithm: a block that must go d members ahead makes one hop for each bit of d, along
 * with all others that share that bit. Cost: (α + βnp/2)⌈log p⌉ for blocks of n.
 */
public final class BruckAlltoall {
  private BruckAlltoall() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes) {
    int size = team.size();
    long byDistance = plan.scratch(size * bytes);
    long leaving = plan.scratch(size / 2 * bytes);
    long arriving = plan.scratch(size / 2 * bytes);
    for (int distance = 0; distance < size; distance++) {
      plan.copy(in + team.after(distance) * bytes, byDistance + distance * bytes, bytes);
    }
    for (int hop = 1; hop < size; hop *= 2) {
      long packed = 0;
      for (int first = hop; first < size; first += 2 * hop) {
        long run = Math.min(hop, size - first) * bytes;
        plan.copy(byDistance + first * bytes, leaving + packed, run);
        packed += run;
      }
      plan.send(team, team.after(hop), leaving, packed);
      plan.receive(team, team.after(-hop), arriving, packed);
      plan.await();
      for (int first = hop; first < size; first += 2 * hop) {
        long run = Math.min(hop, size - first) * bytes;
        plan.copy(arriving + (first - hop) / 2 * bytes, byDistance + first * bytes, run);
      }
    }
    for (int distance = 0; distance < size; distance++) {
      plan.copy(byDistance + distance * bytes, out + team.after(-distance) * bytes, bytes);
    }
  }
}
