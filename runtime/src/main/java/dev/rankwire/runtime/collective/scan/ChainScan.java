package dev.rankwire.runtime.collective.scan;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * The prefix passes from each member to the next in pieces of s bytes, so that all work at once.
 * Cost: (p - 2 + n/s)(α + βs + γs).
 */
public final class ChainScan {
  private ChainScan() {}

  private static final long PIECE_BYTES = 64 * 1024;

  /** Their places are offsets into the vector. */
  static Blocks piecesOf(Plan plan, long bytes) {
    int count = (int) Math.max(1, Math.ceilDiv(bytes, PIECE_BYTES));
    return plan.blocks().addParts(0, bytes, plan.reduction().unitBytes(), count);
  }

  public static void plan(Plan plan, Team team, long in, long out, long bytes) {
    Blocks pieces = piecesOf(plan, bytes);
    for (int i = 0; i < pieces.count(); i++) {
      long at = pieces.place(i);
      if (team.me() == 0) {
        plan.await();
        plan.copy(in + at, out + at, pieces.bytes(i));
      } else {
        plan.receiveAndCombine(team, team.me() - 1, in + at, out + at, pieces.bytes(i));
      }
      if (team.me() + 1 < team.size()) {
        plan.send(team, team.me() + 1, out + at, pieces.bytes(i));
      }
    }
  }
}
