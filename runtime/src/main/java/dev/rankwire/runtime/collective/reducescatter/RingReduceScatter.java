package dev.rankwire.runtime.collective.reducescatter;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * Each block goes once round the ring, combined with every member's operand, and ends at its owner.
 * Commutative operations only. Cost: (p - 1)α + (βn + γn)(p - 1)/p.
 */
public final class RingReduceScatter {
  private RingReduceScatter() {}

  public static void plan(Plan plan, Team team, Blocks in, long out) {
    int rounds = team.size() - 1;
    if (rounds == 0) {
      plan.copy(in.place(0), out, in.bytes(0));
      return;
    }
    // Two buffers take turns: one is being sent while the other fills.
    long even = plan.scratch(rounds > 1 ? in.largest() : 0);
    long odd = plan.scratch(rounds > 2 ? in.largest() : 0);
    long partial = in.place(team.after(-1));
    for (int round = 0; round < rounds; round++) {
      int arriving = team.after(-round - 2);
      long next = round == rounds - 1 ? out : round % 2 == 0 ? even : odd;
      plan.send(team, team.after(1), partial, in.bytes(team.after(-round - 1)));
      plan.receiveAndCombine(team, team.after(-1), in.place(arriving), next, in.bytes(arriving));
      partial = next;
    }
  }
}
