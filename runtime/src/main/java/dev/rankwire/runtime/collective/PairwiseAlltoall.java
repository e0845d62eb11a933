package dev.rankwire.runtime.collective;

/**
 * In each round, the members whose numbers add up to the round's swap blocks, so no link is
 * contended. In place it needs room for one block. Cost: p(α + βn) for blocks of n.
 */
final class PairwiseAlltoall {
  private PairwiseAlltoall() {}

  static void plan(Plan plan, Team team, Blocks in, Blocks out) {
    boolean inPlace = in.place(0) == out.place(0);
    long spare = plan.scratch(inPlace ? in.largest() : 0);
    for (int round = 0; round < team.size(); round++) {
      int partner = Math.floorMod(round - team.me(), team.size());
      if (partner != team.me()) {
        long leaving = inPlace ? spare : in.place(partner);
        plan.copy(in.place(partner), leaving, in.bytes(partner));
        plan.send(team, partner, leaving, in.bytes(partner));
        plan.receive(team, partner, out.place(partner), out.bytes(partner));
        plan.await();
      }
    }
    plan.copy(in.place(team.me()), out.place(team.me()), out.bytes(team.me()));
  }
}
