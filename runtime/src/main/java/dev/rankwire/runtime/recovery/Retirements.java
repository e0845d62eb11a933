package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.recovery.RecoveryMessage.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out when a freed communicator's last decision may be forgotten: once every member has freed
 * it or died. That takes one more agreement, for which nobody waits. All that it decides is whether
 * the communicator was revoked, so a bit is enough to answer those who ask afterwards.
 */
final class Retirements {
  /** The round of these agreements' notes, which none of the program's has. */
  static final int ROUND = -1;

  private record Joined(MemberList roster, Consensus consensus) {}

  private final Messenger messenger;
  private final IntConsumer whenRetired;
  private final Map<Integer, Joined> joined = new HashMap<>();

  /** From the members that have freed a communicator before this rank: a few for each. */
  private final Map<Integer, List<RecoveryMessage>> early = new HashMap<>();

  private final BitSet retired = new BitSet(0);

  /** {@code whenRetired} gets the context by which this rank knew the communicator. */
  Retirements(Messenger messenger, IntConsumer whenRetired) {
    this.messenger = messenger;
    this.whenRetired = whenRetired;
  }

  int size() {
    return joined.size() + early.size();
  }

  boolean isRetired(int context) {
    return retired.get(context >>> 1);
  }

  /** For a communicator that this rank has freed, and whose agreements it has all decided. */
  void join(MemberList roster) {
    int context = roster.context();
    Consensus consensus =
        new Consensus(
            roster.self(),
            roster.size(),
            ballot(context),
            (member, kind, ballot) -> roster.send(member, kind, ROUND, ballot));
    Joined round = new Joined(roster, consensus);
    joined.put(context, round);
    consensus.onDeaths(roster.select(messenger.peerFailures()::isDead));
    @Nullable List<RecoveryMessage> waiting = early.remove(context);
    if (waiting != null) {
      waiting.forEach(note -> consensus.onMessage(note.from(), note.kind(), note.ballot()));
    }
    settle(round);
  }

  void onNote(int peer, int context, RecoveryMessage note) {
    Joined round = joined.get(context);
    if (round != null) {
      round.consensus().onMessage(note.from(), note.kind(), note.ballot());
      settle(round);
    } else if (!isRetired(context)) {
      early.computeIfAbsent(context, _ -> new ArrayList<>()).add(note);
    } else if (note.kind() != Kind.DECISION) {
      RecoveryMessage answer = note.reply(Kind.DECISION, context, ballot(context).encode());
      messenger.controlMessages().send(peer, note.replyContext(), answer.encode());
    }
  }

  void onDeath() {
    for (Joined round : List.copyOf(joined.values())) {
      round.consensus().onDeaths(round.roster().select(messenger.peerFailures()::isDead));
      settle(round);
    }
  }

  private Ballot ballot(int context) {
    return new Ballot(0, messenger.isRevoked(context) ? 0 : 1, new BitSet());
  }

  private void settle(Joined round) {
    byte[] decision = round.consensus().decision();
    int context = round.roster().context();
    if (decision != null && joined.remove(context) != null) {
      retired.set(context >>> 1);
      // Nobody will pass a revocation on any more, and requests outlive their communicator.
      if (Ballot.decode(decision).flagOf(0) == 0) {
        for (int each : Membership.contextsAround(context)) {
          messenger.revoke(each);
        }
      }
      whenRetired.accept(context);
    }
  }
}
