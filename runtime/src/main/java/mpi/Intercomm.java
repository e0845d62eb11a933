package mpi;

import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * A communicator between two groups. A rank that is an argument of a call is one of the remote
 * group. In a rooted collective the root passes {@link MPI#ROOT}, and the rest of its group {@link
 * MPI#PROC_NULL}.
 */
public final class Intercomm extends Comm {
  Intercomm() {}

  @Override
  public Intercomm clone() {
    return dup();
  }

  @Override
  public Intercomm dup() throws MPIException {
    return (Intercomm) super.dup();
  }

  @Override
  public Intercomm iDup() throws MPIException {
    return (Intercomm) super.iDup();
  }

  @Override
  public Intercomm iDupWithInfo(Info info) throws MPIException {
    return (Intercomm) super.iDupWithInfo(info);
  }

  @Override
  public Intercomm shrink() throws MPIException {
    return (Intercomm) super.shrink();
  }

  @Override
  public Intercomm dupWithInfo(Info info) throws MPIException {
    return (Intercomm) super.dupWithInfo(info);
  }

  /**
   * As {@link Intracomm#createFromGroup}, between two groups that both call it. The leaders are
   * ranks in their groups. The remote group and leader count only at the local leader.
   */
  public static Intercomm createFromGroups(
      Group localGroup,
      int localLeader,
      @Nullable Group remoteGroup,
      int remoteLeader,
      String tag,
      @Nullable Info info,
      Errhandler errhandler)
      throws MPIException {
    return GroupCalls.intercommunicator(
        localGroup, localLeader, remoteGroup, remoteLeader, tag, info, errhandler);
  }

  /** The number of ranks in the remote group. */
  public int getRemoteSize() throws MPIException {
    return membership().communicator().size();
  }

  /** The remote group. */
  public Group getRemoteGroup() throws MPIException {
    return remoteGroup();
  }

  /**
   * An intracommunicator of both groups. The group that passes false gets the lower ranks.
   * Collective.
   */
  public Intracomm merge(boolean high) throws MPIException {
    return derive(new Intracomm(), creator -> creator.merge(membership(), high));
  }

  /** An intercommunicator for each colour that both groups have, in order of key. Collective. */
  public Intercomm split(int colour, int key) throws MPIException {
    return split(new Intercomm(), colour, key);
  }

  /**
   * As {@link Intracomm#splitType}. A rank gets the null communicator if the other group has no
   * rank in its pod, or on its resource. Collective.
   */
  public Intercomm splitType(int splitType, int key, @Nullable Info info) throws MPIException {
    return SplitTypes.split(this, splitType, key, info);
  }

  /**
   * An intercommunicator between two subgroups. Each side gives a subgroup of its local group.
   * Collective.
   */
  public Intercomm create(Group group) throws MPIException {
    boolean member = ranksOf(group).length > 0 && group.getRank() != MPI.UNDEFINED;
    return split(member ? 0 : MPI.UNDEFINED, group.getRank());
  }

  /**
   * The intercommunicator to the ranks that spawned this world. It {@link #isNull} if none did, and
   * once it has been freed or disconnected.
   */
  public static Intercomm getParent() throws MPIException {
    return DynamicProcesses.current().parent();
  }

  /**
   * An intercommunicator between this process and the one that calls this at the other end of a
   * connected socket. Nothing else may be under way on the socket, which stays open.
   */
  public static Intercomm join(Socket socket) throws MPIException {
    return DynamicProcesses.current().join(socket);
  }

  /** The same, for the two directions of any connection. */
  public static Intercomm join(InputStream in, OutputStream out) throws MPIException {
    return DynamicProcesses.current().join(in, out);
  }

  @Override
  Comm blank() {
    return new Intercomm();
  }
}
