package mpi;

import dev.rankwire.mpj.Communicator;

/** A communicator between two groups. */
public class Intercomm extends Comm {
  Intercomm(Communicator communicator) {
    super(communicator);
    group = new Group(communicator.remoteGroup());
  }

  @Override
  public boolean Test_inter() throws MPIException {
    return true;
  }

  public int Remote_size() throws MPIException {
    return group.Size();
  }

  public Group Remote_group() throws MPIException {
    return group;
  }

  public Intracomm Merge(boolean high) throws MPIException {
    return new Intracomm(communicator.merge(high));
  }

  @Override
  public Object clone() throws MPIException {
    return new Intercomm(communicator.duplicate());
  }
}
