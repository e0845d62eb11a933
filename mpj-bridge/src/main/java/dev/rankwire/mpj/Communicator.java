package dev.rankwire.mpj;

import java.util.Arrays;
import mpi.Comm;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** A communicator. As in MPJ Express, a rank that is no member may hold one, and ask its size. */
public final class Communicator {
  private record Calls(Comm comm, Messages messages) {}

  private final @Nullable Calls calls;
  private final ProcessGroup group;

  Communicator(Comm comm) {
    this.calls = new Calls(comm, new Messages(comm));
    this.group = new ProcessGroup(comm.getGroup());
  }

  /** One that this rank is no member of. */
  public Communicator(ProcessGroup group) {
    this.calls = null;
    this.group = group;
  }

  public static Communicator self() {
    return new Communicator(MPI.COMM_SELF);
  }

  public ProcessGroup group() {
    return group;
  }

  public Messages messages() {
    return calls().messages;
  }

  public Collectives collectives() {
    return new Collectives(intra());
  }

  public Reductions reductions() {
    return new Reductions(intra());
  }

  public int compare(Communicator other) {
    return calls == null || other.calls == null
        ? Numbers.UNEQUAL
        : Numbers.comparisonFrom(Comm.compare(comm(), other.comm()));
  }

  public Communicator duplicate() {
    return new Communicator(comm().dup());
  }

  /** In MPJ Express a negative colour, {@code UNDEFINED} included, is one like any other. */
  public Communicator split(int colour, int key) {
    int[] colours = new int[group.size()];
    intra().allGather(new int[] {colour}, 1, MPI.INT, colours, 1, MPI.INT);
    int firstWithIt = (int) Arrays.stream(colours).takeWhile(other -> other != colour).count();
    return new Communicator(intra().split(firstWithIt, key));
  }

  /** In MPJ Express only the members need call it. */
  public Communicator create(ProcessGroup members) {
    return members.rank() == Numbers.UNDEFINED
        ? new Communicator(members)
        : new Communicator(intra().createGroup(members.live(), 0));
  }

  /** This is the peer communicator, through which the leaders meet. */
  public Communicator connect(Communicator local, int localLeader, int remoteLeader, int tag) {
    return new Communicator(
        comm().createIntercomm(local.comm(), localLeader, remoteLeader, Numbers.sendTag(tag)));
  }

  public ProcessGroup remoteGroup() {
    return new ProcessGroup(((Intercomm) comm()).getRemoteGroup());
  }

  public Communicator merge(boolean high) {
    return new Communicator(((Intercomm) comm()).merge(high));
  }

  public void abort(int status) {
    World.checkRunning();
    MPI.COMM_WORLD.abort(status);
  }

  Comm comm() {
    return calls().comm;
  }

  Intracomm intra() {
    return (Intracomm) comm();
  }

  private Calls calls() {
    World.checkRunning();
    if (calls == null) {
      throw Errors.of("this rank is no member of the communicator");
    }
    return calls;
  }
}
