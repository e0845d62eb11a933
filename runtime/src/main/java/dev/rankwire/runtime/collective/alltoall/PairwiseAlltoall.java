package dev.rankwire.runtime.collective.alltoall;

import dev.rankwire.runtime.collective.plan.ArgumentDigest;
import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * In round r, members i and j swap blocks if i + j = r modulo p, so no link is contended. In place
 * they swap piece by piece, and need room for one piece. Cost: p(α + βn) for blocks of n.
 */
public final class PairwiseAlltoall {
  private PairwiseAlltoall() {}

  private static final long PIECE_BYTES = 1 << 20;

  public static void plan(Plan plan, Team team, Blocks in, Blocks out) {
    boolean inPlace = in.place(0) == out.place(0);
    long staging = plan.scratch(inPlace ? Math.min(in.largest(), PIECE_BYTES) : 0);
    for (int round = 0; round < team.size(); round++) {
      int partner = Math.floorMod(round - team.me(), team.size());
      if (partner != team.me() && inPlace) {
        swap(plan, team, partner, out.place(partner), out.bytes(partner), staging);
      } else if (partner != team.me()) {
        plan.send(team, partner, in.place(partner), in.bytes(partner));
        plan.receive(team, partner, out.place(partner), out.bytes(partner));
        awaitUnlessEmpty(plan, Math.max(in.bytes(partner), out.bytes(partner)));
      }
    }
    plan.copy(in.place(team.me()), out.place(team.me()), out.bytes(team.me()));
  }

  private static void swap(
      Plan plan, Team team, int partner, long block, long bytes, long staging) {
    int callDigest = plan.digest();
    // Blocks of different sizes would have first pieces of the same size.
    plan.useDigest(bytes > PIECE_BYTES ? ArgumentDigest.with(callDigest, bytes) : callDigest);
    for (long at = 0; at == 0 || at < bytes; at += PIECE_BYTES) {
      long piece = Math.min(PIECE_BYTES, bytes - at);
      plan.copy(block + at, staging, piece);
      plan.send(team, partner, staging, piece);
      plan.receive(team, partner, block + at, piece);
      awaitUnlessEmpty(plan, piece);
    }
    plan.useDigest(callDigest);
  }

  /** Empty blocks contend for no link, so a sparse exchange overlaps their latencies. */
  private static void awaitUnlessEmpty(Plan plan, long bytes) {
    if (bytes > 0) {
      plan.await();
    }
  }
}
