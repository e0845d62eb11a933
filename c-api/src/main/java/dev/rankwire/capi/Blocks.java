package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_IN_PLACE;

import mpi.CartComm;
import mpi.Comm;
import mpi.GraphComm;
import mpi.Intercomm;
import mpi.MPI;

/** How many entries a collective reads from its arrays. A rank that reads none may pass NULL. */
final class Blocks {
  private Blocks() {}

  static int of(Comm comm) {
    return comm instanceof Intercomm inter ? inter.getRemoteSize() : comm.getSize();
  }

  static int atRoot(Comm comm, int root) {
    return root == (comm.isInter() ? MPI.ROOT : comm.getRank()) ? of(comm) : 0;
  }

  static int sent(Comm comm, long sendbuf) {
    return sendbuf == MPI_IN_PLACE ? 0 : of(comm);
  }

  static int inDegree(Comm comm) {
    return comm.getTopology() == MPI.DIST_GRAPH
        ? ((GraphComm) comm).getDistGraphNeighbors().getInDegree()
        : outDegree(comm);
  }

  static int outDegree(Comm comm) {
    return switch (comm.getTopology()) {
      case MPI.CART -> 2 * ((CartComm) comm).getTopo().getDimCount();
      case MPI.GRAPH -> ((GraphComm) comm).getNeighbors(comm.getRank()).length;
      case MPI.DIST_GRAPH -> ((GraphComm) comm).getDistGraphNeighbors().getOutDegree();
      default -> 0;
    };
  }
}
