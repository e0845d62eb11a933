package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.membership.CreationAbort;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Disconnects from a communicator whose final barrier cannot complete, as when its creation failed
 * on some members only. Each member then tells every other, which is too costly for the normal
 * case.
 */
public final class FailedDisconnects implements CreationAbort {
  /** A member, and the context by which it knows the communicator or would have. */
  private record Disconnected(int peer, int context) {}

  private final Messenger messenger;
  private final Set<Disconnected> disconnected = new HashSet<>();
  private Runnable listener = () -> {};

  FailedDisconnects(Messenger messenger) {
    this.messenger = messenger;
  }

  /** The listener runs inside a poll. */
  public void onDisconnect(Runnable newListener) {
    listener = newListener;
  }

  /** Tells the other members that this rank needs the communicator no more. */
  public void announce(Membership membership) {
    MemberList memberList = new MemberList(membership, messenger.controlMessages());
    abort(memberList.context(), othersIn(memberList).map(memberList::peerOf).toArray());
  }

  @Override
  public void abort(int context, int[] peers) {
    byte[] message =
        new RecoveryMessage(
                RecoveryMessage.Kind.DISCONNECTED, 0, 0, context, 0, RecoveryMessage.NO_BALLOT)
            .encode();
    for (int peer : peers) {
      messenger.controlMessages().send(peer, context, message);
    }
  }

  public boolean hasAnyDisconnected(Membership membership) {
    MemberList memberList = new MemberList(membership, messenger.controlMessages());
    return !disconnected.isEmpty()
        && othersIn(memberList).anyMatch(member -> hasDisconnected(memberList, member));
  }

  /** Whether every other member has disconnected or failed. */
  public boolean haveAllDisconnected(Membership membership) {
    MemberList memberList = new MemberList(membership, messenger.controlMessages());
    return othersIn(memberList)
        .allMatch(
            member ->
                hasDisconnected(memberList, member)
                    || messenger.peerFailures().hasFailed(memberList.peerOf(member)));
  }

  void onMessage(int peer, RecoveryMessage message) {
    disconnected.add(new Disconnected(peer, message.replyContext()));
    listener.run();
  }

  private boolean hasDisconnected(MemberList memberList, int member) {
    return disconnected.contains(
        new Disconnected(memberList.peerOf(member), memberList.contextOf(member)));
  }

  private static IntStream othersIn(MemberList memberList) {
    return IntStream.range(0, memberList.size()).filter(member -> member != memberList.self());
  }
}
