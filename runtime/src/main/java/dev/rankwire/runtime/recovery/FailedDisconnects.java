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
  private record Disconnected(int peer, int context) {}

  private final Messenger messenger;
  private final Set<Disconnected> heard = new HashSet<>();
  private Runnable listener = () -> {};

  FailedDisconnects(Messenger messenger) {
    this.messenger = messenger;
  }

  /** The listener runs inside a poll. */
  public void onDisconnect(Runnable only) {
    listener = only;
  }

  /** Tells the other members that this rank needs the communicator no more. */
  public void announce(Membership membership) {
    MemberList roster = new MemberList(membership, messenger.controlMessages());
    abort(roster.context(), othersIn(roster).map(roster::peerOf).toArray());
  }

  @Override
  public void abort(int context, int[] peers) {
    byte[] note =
        new RecoveryMessage(
                RecoveryMessage.Kind.DISCONNECTED, 0, 0, context, 0, RecoveryMessage.NO_BALLOT)
            .encode();
    for (int peer : peers) {
      messenger.controlMessages().send(peer, context, note);
    }
  }

  public boolean hasAnyDisconnected(Membership membership) {
    MemberList roster = new MemberList(membership, messenger.controlMessages());
    return !heard.isEmpty() && othersIn(roster).anyMatch(member -> hasDisconnected(roster, member));
  }

  /** Whether every other member has parted or failed. */
  public boolean haveAllDisconnected(Membership membership) {
    MemberList roster = new MemberList(membership, messenger.controlMessages());
    return othersIn(roster)
        .allMatch(
            member ->
                hasDisconnected(roster, member)
                    || messenger.peerFailures().hasFailed(roster.peerOf(member)));
  }

  void onNote(int peer, RecoveryMessage note) {
    heard.add(new Disconnected(peer, note.replyContext()));
    listener.run();
  }

  private boolean hasDisconnected(MemberList roster, int member) {
    return heard.contains(new Disconnected(roster.peerOf(member), roster.contextOf(member)));
  }

  private static IntStream othersIn(MemberList roster) {
    return IntStream.range(0, roster.size()).filter(member -> member != roster.self());
  }
}
