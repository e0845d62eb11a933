package dev.rankwire.runtime.collective.scan;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.Team;

/**
 * As {@link ChainScan}, but each member keeps the prefix that it receives, so the last combines
 * nothing. Cost: (p - 2 + n/s)(α + βs + γs), and for two members one message.
 */
public final class ChainExscan {
  private ChainExscan() {}

  public static void plan(Plan plan, Team team, long in, long out, long bytes) {
    Blocks pieces = team.size() == 2 ? plan.blocks(0, bytes, 1) : ChainScan.piecesOf(plan, bytes);
    int me = team.me();
    boolean inner = me > 0 && me + 1 < team.size();
    long outgoing = plan.scratch(inner ? pieces.largest() : 0);
    long incoming = plan.scratch(inner && in == out ? pieces.largest() : 0);
    for (int i = 0; i < pieces.count(); i++) {
      long at = pieces.place(i);
      long length = pieces.bytes(i);
      if (me == 0) {
        plan.send(team, 1, in + at, length);
        plan.await();
      } else {
        long prefix = inner && in == out ? incoming : out + at;
        plan.receive(team, me - 1, prefix, length);
        plan.await();
        if (inner) {
          plan.combine(prefix, in + at, outgoing, length);
          plan.send(team, me + 1, outgoing, length);
          plan.copy(prefix, out + at, length);
        }
      }
    }
  }
}
