package dev.rankwire.runtime.collective;

/**
 * The root deals out one part to each member, and the parts go round a ring. Cost: 2(p - 1)α +
 * 2βn(p - 1)/p.
 */
final class ScatterAllgatherBroadcast {
  private ScatterAllgatherBroadcast() {}

  static void plan(Plan plan, Team team, long buffer, long bytes, int root) {
    Blocks parts = plan.blocks().addParts(buffer, bytes, Buffers.ALIGNMENT, team.size());
    long mine = parts.place(team.me());
    LinearScatter.plan(plan, team, parts, mine, parts.bytes(team.me()), root);
    plan.await();
    RingAllgather.plan(plan, team, mine, parts, root);
  }
}
