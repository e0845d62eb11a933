package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.GroupCreation;
import dev.rankwire.runtime.membership.Membership;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The bodies of the calls that make a communicator from groups, with their checks. */
final class GroupCalls {
  private GroupCalls() {}

  static Intracomm intracommunicator(
      Group group, String tag, @Nullable Info info, Errhandler errhandler) {
    return make(
        new Intracomm(),
        group,
        tag,
        info,
        errhandler,
        creation -> creation.intracommunicator(Group.peersOf(group), tag));
  }

  static Intercomm intercommunicator(
      Group local,
      int localLeader,
      @Nullable Group remote,
      int remoteLeader,
      String tag,
      @Nullable Info info,
      Errhandler errhandler) {
    return make(
        new Intercomm(),
        local,
        tag,
        info,
        errhandler,
        creation -> {
          if (remote != null && !remote.isNull() && remote.getSize() == 0) {
            return null;
          }
          int[] peers = Group.peersOf(local);
          Comm.checkRank(ErrorClass.RANK, localLeader, peers.length);
          int other = local.getRank() == localLeader ? leaderOf(remote, remoteLeader, peers) : -1;
          return creation.intercommunicator(peers, localLeader, other, tag);
        });
  }

  private static int leaderOf(@Nullable Group remote, int leader, int[] localPeers) {
    int[] peers = Group.peersOf(remote);
    Comm.checkRank(ErrorClass.RANK, leader, peers.length);
    if (Arrays.stream(localPeers).anyMatch(peer -> peer == peers[leader])) {
      throw new MpiFailure(ErrorClass.GROUP, "the groups of an intercommunicator must not overlap");
    }
    return peers[leader];
  }

  /** The new communicator's handler also gets the errors of making it. */
  private static <C extends Comm> C make(
      C child,
      @Nullable Group group,
      @Nullable String tag,
      @Nullable Info info,
      @Nullable Errhandler errhandler,
      Function<GroupCreation, @Nullable Membership> constructor) {
    Session session = group == null ? null : group.session;
    RankState state = session == null ? MPI.running() : session.usable().state();
    if (errhandler == null || !errhandler.suitsCommunicators()) {
      throw state.raise(
          new MpiFailure(ErrorClass.ARG, "the error handler is null, or not for communicators"));
    }
    child.belongTo(state, session, errhandler);
    child.run(
        () -> {
          child.addHints(info);
          if (Errhandler.present(tag, "the tag").length() > MPI.MAX_STRINGTAG_LEN) {
            throw new MpiFailure(
                ErrorClass.ARG, "a tag has at most " + MPI.MAX_STRINGTAG_LEN + " characters");
          } else if (Group.peersOf(group).length == 0) {
            return;
          }
          int self = state.rank().bootstrap().rank();
          if (Arrays.stream(Group.peersOf(group)).noneMatch(peer -> peer == self)) {
            throw new MpiFailure(ErrorClass.GROUP, "the calling rank is not in the group");
          }
          Membership made = constructor.apply(state.fromGroups);
          if (made != null) {
            child.bind(state, made);
          }
        });
    return child;
  }
}
