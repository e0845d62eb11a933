package mpi;

import dev.rankwire.runtime.collective.neighbour.Neighbourhood;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph: one that every rank knows, or a distributed one. */
public final class GraphComm extends Intracomm {
  // Exactly one of the two is set.
  private final @Nullable GraphParms graph;
  private final @Nullable DistGraphNeighbors distributed;

  private @Nullable Neighbourhood neighbourhood;

  GraphComm(@Nullable GraphParms graph, @Nullable DistGraphNeighbors distributed) {
    this.graph = graph;
    this.distributed = distributed;
  }

  @Override
  public GraphComm clone() {
    return dup();
  }

  @Override
  public GraphComm dup() throws MPIException {
    return (GraphComm) super.dup();
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return (GraphComm) super.iDup();
  }

  @Override
  public GraphComm dupWithInfo(Info info) throws MPIException {
    return (GraphComm) super.dupWithInfo(info);
  }

  /** The whole graph, which must not be a distributed one. */
  public GraphParms getDims() throws MPIException {
    return expected(graph, "the graph is distributed; call getDistGraphNeighbors");
  }

  /** The neighbours of any rank, in a graph that is not distributed. */
  public int[] getNeighbors(int rank) throws MPIException {
    GraphParms whole = getDims();
    run(() -> checkRank(ErrorClass.RANK, rank, getSize()));
    return IntStream.range(rank == 0 ? 0 : whole.getIndex(rank - 1), whole.getIndex(rank))
        .map(whole::getEdge)
        .toArray();
  }

  /** The caller's edges in a distributed graph. */
  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    return expected(distributed, "the graph is not distributed; call getNeighbors");
  }

  /** The rank that the caller would have in such a graph, or {@link MPI#UNDEFINED}. */
  public int map(int[] index, int[] edges) throws MPIException {
    return mapGraph(index, edges);
  }

  @Override
  Comm blank() {
    return new GraphComm(graph, distributed);
  }

  @Override
  int topologyKind() {
    return graph == null ? MPI.DIST_GRAPH : MPI.GRAPH;
  }

  @Override
  Neighbourhood neighbourhood() {
    if (neighbourhood == null) {
      neighbourhood =
          distributed == null
              ? new Neighbourhood(getNeighbors(getRank()), getNeighbors(getRank()), false)
              : new Neighbourhood(
                  IntStream.range(0, distributed.getInDegree())
                      .map(distributed::getSource)
                      .toArray(),
                  IntStream.range(0, distributed.getOutDegree())
                      .map(distributed::getDestination)
                      .toArray(),
                  false);
    }
    return neighbourhood;
  }

  private <T> T expected(@Nullable T description, String otherwise) {
    membership();
    if (description == null) {
      throw fail(new MpiFailure(ErrorClass.TOPOLOGY, otherwise));
    }
    return description;
  }
}
