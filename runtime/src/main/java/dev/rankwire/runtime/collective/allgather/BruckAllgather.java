package dev.rankwire.runtime.collective.allgather;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Bruck's algorithm: each round doubles the run of blocks that a member has, starting with its own.
 * Cost: α⌈log p⌉ + βn(p - 1)/p, and a copy, for a result of n.
 */
public final class BruckAllgather {
  private BruckAllgather() {}

  public static void plan(Plan plan, Team team, long in, Blocks out) {
    long scratch = plan.scratch(out.total());
    Blocks run = plan.blocks();
    for (int i = 0; i < team.size(); i++) {
      run.add(scratch + run.total(), out.bytes(team.after(i)));
    }
    plan.copy(in, scratch, run.bytes(0));
    for (int held = 1; held < team.size(); held *= 2) {
      int blocks = Math.min(held, team.size() - held);
      plan.send(team, team.after(-held), scratch, run.span(0, blocks));
      plan.receive(team, team.after(held), run.place(held), run.span(held, held + blocks));
      plan.await();
    }
    for (int i = 0; i < team.size(); i++) {
      plan.copy(run.place(i), out.place(team.after(i)), run.bytes(i));
    }
  }
}
