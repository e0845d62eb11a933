package mpi;

import dev.rankwire.mpj.Communicator;
import dev.rankwire.mpj.Topologies;

/** A communicator whose ranks form a graph. */
public class Graphcomm extends Intracomm {
  Graphcomm(Communicator communicator) {
    super(communicator);
  }

  public GraphParms Get() throws MPIException {
    GraphParms graph = new GraphParms();
    graph.index = Topologies.index(communicator);
    graph.edges = Topologies.edges(communicator);
    return graph;
  }

  public int[] Neighbours(int rank) throws MPIException {
    return Topologies.neighbours(communicator, rank);
  }

  public int Map(int[] index, int[] edges) throws MPIException {
    return Topologies.map(communicator, index, edges);
  }

  @Override
  public int Topo_test() throws MPIException {
    return MPI.GRAPH;
  }

  @Override
  public Object clone() throws MPIException {
    return new Graphcomm(communicator.duplicate());
  }
}
