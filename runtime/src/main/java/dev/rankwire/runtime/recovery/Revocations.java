package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.recovery.RecoveryMessage.Kind;
import dev.rankwire.runtime.registry.Event;
import dev.rankwire.runtime.registry.EventListeners;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The reliable broadcast that revokes a communicator. Each member that receives it forwards it to
 * those at the distances 1, 2, 4 and so on, which is fast. It also forwards it to the next one in
 * the ring that is alive and can forward it too, and does so again whenever that changes, which
 * reaches every survivor.
 */
final class Revocations {
  /** Weak, because a program need not free its communicators. */
  private static final class Registration extends WeakReference<Membership> {
    final int context;

    Registration(Membership membership, ReferenceQueue<Membership> collected) {
      super(membership, collected);
      context = membership.communicator().context();
    }
  }

  /** A revoked communicator's members that know it, and those that will not forward it. */
  private record Broadcast(MemberList memberList, BitSet informed, BitSet absent) {}

  /** Freed communicators that had no agreement, for which this rank still forwards a revoke. */
  private static final int MAX_RETAINED = 256;

  private final Messenger messenger;
  private final EventListeners events;
  private final Map<Integer, Registration> registered = new HashMap<>();
  private final ReferenceQueue<Membership> collected = new ReferenceQueue<>();
  private final Map<Integer, Broadcast> broadcasts = new HashMap<>();
  private final ArrayDeque<Integer> retained = new ArrayDeque<>();

  Revocations(Messenger messenger, EventListeners events) {
    this.events = events;
    this.messenger = messenger;
  }

  void register(Membership membership) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      registered.remove(((Registration) gone).context);
    }
    Registration entry = new Registration(membership, collected);
    registered.put(entry.context, entry);
    if (messenger.isRevoked(membership.communicator())) {
      revoke(membership);
    }
  }

  void unregister(Membership membership) {
    registered.remove(membership.communicator().context());
  }

  /** For a communicator whose members all know whether it is revoked. */
  void retire(int context) {
    broadcasts.remove(context);
  }

  /**
   * For a freed communicator that is never retired. Past the limit, this rank sends the revoke of
   * the oldest to all its members, and so has nothing left to forward.
   */
  void limitRetention(int context) {
    if (broadcasts.containsKey(context)) {
      retained.add(context);
    }
    if (retained.size() > MAX_RETAINED) {
      Broadcast oldest = Objects.requireNonNull(broadcasts.remove(retained.remove()));
      for (int distance = 1; distance < oldest.memberList().size(); distance++) {
        sendTo(oldest, distance);
      }
    }
  }

  int size() {
    return broadcasts.size();
  }

  void revoke(Membership membership) {
    forward(broadcastOf(membership));
  }

  void onMessage(int peer, int context, RecoveryMessage message) {
    Broadcast broadcast = broadcasts.get(context);
    Registration entry = registered.get(context);
    Membership membership = entry == null ? null : entry.get();
    if (broadcast == null && membership != null) {
      broadcast = broadcastOf(membership);
    }
    if (broadcast == null && message.kind() == Kind.REVOKED) {
      revokeAll(Membership.contextsAround(context));
      RecoveryMessage absent = message.reply(Kind.ABSENT, context, RecoveryMessage.NO_BALLOT);
      messenger.controlMessages().send(peer, message.replyContext(), absent.encode());
    } else if (broadcast != null) {
      (message.kind() == Kind.ABSENT ? broadcast.absent() : broadcast.informed())
          .set(message.from());
      forward(broadcast);
    }
  }

  void onDeath() {
    broadcasts.values().forEach(this::forward);
  }

  private Broadcast broadcastOf(Membership membership) {
    return broadcasts.computeIfAbsent(
        membership.communicator().context(),
        _ -> {
          revokeAll(membership.contexts());
          events.raise(
              Event.COMMUNICATOR_REVOKED, membership.communicator().rank(), membership.localSize());
          MemberList memberList = new MemberList(membership, messenger.controlMessages());
          return new Broadcast(memberList, new BitSet(), new BitSet());
        });
  }

  private void revokeAll(int[] contexts) {
    for (int context : contexts) {
      messenger.revoke(context);
    }
  }

  private void forward(Broadcast broadcast) {
    int size = broadcast.memberList().size();
    int next = 1;
    while (next < size && !sendTo(broadcast, next)) {
      next++;
    }
    for (long distance = 2; distance < size; distance *= 2) {
      sendTo(broadcast, (int) distance);
    }
  }

  /** Returns whether the member at that distance is expected to forward it. */
  private boolean sendTo(Broadcast broadcast, int distance) {
    MemberList memberList = broadcast.memberList();
    int member = (memberList.self() + distance) % memberList.size();
    if (broadcast.absent().get(member)
        || messenger.peerFailures().isDead(memberList.peerOf(member))) {
      return false;
    }
    if (!broadcast.informed().get(member)) {
      broadcast.informed().set(member);
      memberList.send(member, Kind.REVOKED, 0, RecoveryMessage.NO_BALLOT);
    }
    return true;
  }
}
