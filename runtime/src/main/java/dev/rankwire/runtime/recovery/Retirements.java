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
  /** The round of these agreements' messages, which none of the program's has. */
  static final int ROUND = -1;

  private record Joined(MemberList memberList, Consensus consensus) {}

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
  void join(MemberList memberList) {
    int context = memberList.context();
    Consensus consensus =
        new Consensus(
            memberList.self(),
            memberList.size(),
            ballot(context),
            (member, kind, ballot) -> memberList.send(member, kind, ROUND, ballot));
    Joined round = new Joined(memberList, consensus);
    joined.put(context, round);
    consensus.onDeaths(memberList.select(messenger.peerFailures()::isDead));
    @Nullable List<RecoveryMessage> waiting = early.remove(context);
    if (waiting != null) {
      waiting.forEach(
          message -> consensus.onMessage(message.from(), message.kind(), message.ballot()));
    }
    retireIfDecided(round);
  }

  void onMessage(int peer, int context, RecoveryMessage message) {
    Joined round = joined.get(context);
    if (round != null) {
      round.consensus().onMessage(message.from(), message.kind(), message.ballot());
      retireIfDecided(round);
    } else if (!isRetired(context)) {
      early.computeIfAbsent(context, _ -> new ArrayList<>()).add(message);
    } else if (message.kind() != Kind.DECISION) {
      RecoveryMessage reply = message.reply(Kind.DECISION, context, ballot(context).encode());
      messenger.controlMessages().send(peer, message.replyContext(), reply.encode());
    }
  }

  void onDeath() {
    for (Joined round : List.copyOf(joined.values())) {
      round.consensus().onDeaths(round.memberList().select(messenger.peerFailures()::isDead));
      retireIfDecided(round);
    }
  }

  private Ballot ballot(int context) {
    return new Ballot(0, messenger.isRevoked(context) ? 0 : 1, new BitSet());
  }

  private void retireIfDecided(Joined round) {
    byte[] decision = round.consensus().decision();
    int context = round.memberList().context();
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
