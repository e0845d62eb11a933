package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.recovery.RecoveryMessage.Kind;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Spreads the news that a communicator is revoked. Each member that hears it tells those at the
 * distances 1, 2, 4 and so on, which is fast. It also tells the next one in the ring that is alive
 * and can pass it on, and does so again whenever that changes, which reaches every survivor.
 */
final class Revocations {
  /** Weak, because a program need not free its communicators. */
  private static final class Known extends WeakReference<Membership> {
    final int context;

    Known(Membership membership, ReferenceQueue<Membership> collected) {
      super(membership, collected);
      context = membership.communicator().context();
    }
  }

  /** A revoked communicator's members that know it, and those that will not pass it on. */
  private record Spread(MemberList roster, BitSet told, BitSet absent) {}

  /** Freed communicators that had no agreement, for which this rank still passes the news on. */
  private static final int MAX_RETAINED = 256;

  private final Messenger messenger;
  private final Map<Integer, Known> known = new HashMap<>();
  private final ReferenceQueue<Membership> collected = new ReferenceQueue<>();
  private final Map<Integer, Spread> spreads = new HashMap<>();
  private final ArrayDeque<Integer> retained = new ArrayDeque<>();

  Revocations(Messenger messenger) {
    this.messenger = messenger;
  }

  void register(Membership membership) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      known.remove(((Known) gone).context);
    }
    Known entry = new Known(membership, collected);
    known.put(entry.context, entry);
    if (messenger.isRevoked(membership.communicator())) {
      revoke(membership);
    }
  }

  void unregister(Membership membership) {
    known.remove(membership.communicator().context());
  }

  /** For a communicator whose members all know whether it is revoked. */
  void retire(int context) {
    spreads.remove(context);
  }

  /**
   * For a freed communicator of which that will never be known. Past the limit, this rank tells
   * every member of the oldest itself, and so has nothing left to pass on.
   */
  void limitRetention(int context) {
    if (spreads.containsKey(context)) {
      retained.add(context);
    }
    if (retained.size() > MAX_RETAINED) {
      Spread oldest = Objects.requireNonNull(spreads.remove(retained.remove()));
      for (int distance = 1; distance < oldest.roster().size(); distance++) {
        tell(oldest, distance);
      }
    }
  }

  int size() {
    return spreads.size();
  }

  void revoke(Membership membership) {
    passOn(spreadOf(membership));
  }

  void onNote(int peer, int context, RecoveryMessage note) {
    Spread spread = spreads.get(context);
    Known entry = known.get(context);
    Membership membership = entry == null ? null : entry.get();
    if (spread == null && membership != null) {
      spread = spreadOf(membership);
    }
    if (spread == null && note.kind() == Kind.REVOKED) {
      revokeAll(Membership.contextsAround(context));
      RecoveryMessage absent = note.reply(Kind.ABSENT, context, RecoveryMessage.NO_BALLOT);
      messenger.controlMessages().send(peer, note.replyContext(), absent.encode());
    } else if (spread != null) {
      (note.kind() == Kind.ABSENT ? spread.absent() : spread.told()).set(note.from());
      passOn(spread);
    }
  }

  void onDeath() {
    spreads.values().forEach(this::passOn);
  }

  private Spread spreadOf(Membership membership) {
    return spreads.computeIfAbsent(
        membership.communicator().context(),
        _ -> {
          revokeAll(membership.contexts());
          MemberList roster = new MemberList(membership, messenger.controlMessages());
          return new Spread(roster, new BitSet(), new BitSet());
        });
  }

  private void revokeAll(int[] contexts) {
    for (int context : contexts) {
      messenger.revoke(context);
    }
  }

  private void passOn(Spread spread) {
    int size = spread.roster().size();
    int next = 1;
    while (next < size && !tell(spread, next)) {
      next++;
    }
    for (long distance = 2; distance < size; distance *= 2) {
      tell(spread, (int) distance);
    }
  }

  /** Returns whether the member at that distance is expected to pass it on. */
  private boolean tell(Spread spread, int distance) {
    MemberList roster = spread.roster();
    int member = (roster.self() + distance) % roster.size();
    if (spread.absent().get(member) || messenger.peerFailures().isDead(roster.peerOf(member))) {
      return false;
    }
    if (!spread.told().get(member)) {
      spread.told().set(member);
      roster.send(member, Kind.REVOKED, 0, RecoveryMessage.NO_BALLOT);
    }
    return true;
  }
}
