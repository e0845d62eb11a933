package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.membership.CreationAbort;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Who is through with a communicator whose last barrier cannot work, as when its making failed on
 * some members only. Each then tells every other, so this is for failures alone.
 */
public final class FailedDisconnects implements CreationAbort {
  /** A member, and the context by which it knows the communicator or would have. */
  private record Parted(int peer, int context) {}

  private final Messenger messenger;
  private final Set<Parted> heard = new HashSet<>();
  private Runnable listener = () -> {};

  FailedDisconnects(Messenger messenger) {
    this.messenger = messenger;
  }

  /** The listener runs inside a poll. */
  public void whenOneParts(Runnable only) {
    listener = only;
  }

  /** Tells the other members that this rank needs the communicator no more. */
  public void announce(Membership membership) {
    MemberList roster = new MemberList(membership, messenger.notices());
    withdraw(roster.context(), othersIn(roster).map(roster::peerOf).toArray());
  }

  @Override
  public void withdraw(int context, int[] peers) {
    byte[] note =
        new RecoveryMessage(
                RecoveryMessage.Kind.PARTED, 0, 0, context, 0, RecoveryMessage.NO_BALLOT)
            .encode();
    for (int peer : peers) {
      messenger.notices().send(peer, context, note);
    }
  }

  public boolean hasAnyParted(Membership membership) {
    MemberList roster = new MemberList(membership, messenger.notices());
    return !heard.isEmpty() && othersIn(roster).anyMatch(member -> hasParted(roster, member));
  }

  /** Whether every other member has parted or failed. */
  public boolean haveAllParted(Membership membership) {
    MemberList roster = new MemberList(membership, messenger.notices());
    return othersIn(roster)
        .allMatch(
            member ->
                hasParted(roster, member) || messenger.losses().hasFailed(roster.peerOf(member)));
  }

  void onNote(int peer, RecoveryMessage note) {
    heard.add(new Parted(peer, note.replyContext()));
    listener.run();
  }

  private boolean hasParted(MemberList roster, int member) {
    return heard.contains(new Parted(roster.peerOf(member), roster.contextOf(member)));
  }

  private static IntStream othersIn(MemberList roster) {
    return IntStream.range(0, roster.size()).filter(member -> member != roster.self());
  }
}
