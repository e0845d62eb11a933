package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.ControlMessages;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** All members of a communicator, of both groups if it has two, in an order that they all share. */
final class MemberList {
  private final ControlMessages controlMessages;

  /** One or two, whose members' contexts are the ones by which they know the communicator. */
  private final List<Communicator> groups;

  private final int ownGroup;
  private final int self;
  private final int context;

  MemberList(Membership membership, ControlMessages controlMessages) {
    this.controlMessages = controlMessages;
    Communicator remote = membership.communicator();
    Communicator local = membership.ownGroup();
    ownGroup = membership.isFirstGroup() ? 0 : 1;
    if (membership.isInter()) {
      groups = ownGroup == 0 ? List.of(local, remote) : List.of(remote, local);
    } else {
      groups = List.of(local);
    }
    self = startOf(ownGroup) + local.rank();
    context = remote.context();
  }

  int size() {
    return startOf(groups.size() - 1) + groups.getLast().size();
  }

  int self() {
    return self;
  }

  /** The context by which this rank knows the communicator. */
  int context() {
    return context;
  }

  int ownGroup() {
    return ownGroup;
  }

  /** The group that messages go to, which is the own one in an intracommunicator. */
  int remoteGroup() {
    return groups.size() - 1 - ownGroup;
  }

  int groupOf(int member) {
    return member < groups.getFirst().size() ? 0 : 1;
  }

  /** A member's rank in its group. */
  int rankOf(int member) {
    return member - startOf(groupOf(member));
  }

  int peerOf(int member) {
    return groups.get(groupOf(member)).peerOf(rankOf(member));
  }

  /** The context by which a member knows the communicator. */
  int contextOf(int member) {
    return groups.get(groupOf(member)).contextOf(rankOf(member));
  }

  /** The members whose peer number passes a test. */
  BitSet select(IntPredicate test) {
    BitSet members = new BitSet();
    for (int member = 0; member < size(); member++) {
      if (test.test(peerOf(member))) {
        members.set(member);
      }
    }
    return members;
  }

  void send(int member, RecoveryMessage.Kind kind, int round, byte[] ballot) {
    controlMessages.send(
        peerOf(member),
        contextOf(member),
        new RecoveryMessage(kind, self, member, context, round, ballot).encode());
  }

  private int startOf(int group) {
    return group == 0 ? 0 : groups.getFirst().size();
  }
}
