package mpi;

import dev.rankwire.runtime.collective.neighbour.Neighbourhood;
import dev.rankwire.runtime.topology.BalancedDimensions;
import dev.rankwire.runtime.topology.Grid;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks form a grid. A rank's neighbours are, for each dimension, the one
 * before it and the one after.
 */
public final class CartComm extends Intracomm {
  private final Grid grid;
  private @Nullable Neighbourhood neighbourhood;

  CartComm(Grid grid) {
    this.grid = grid;
  }

  @Override
  public CartComm clone() {
    return dup();
  }

  @Override
  public CartComm dup() throws MPIException {
    return (CartComm) super.dup();
  }

  @Override
  public CartComm iDup() throws MPIException {
    return (CartComm) super.iDup();
  }

  @Override
  public CartComm dupWithInfo(Info info) throws MPIException {
    return (CartComm) super.dupWithInfo(info);
  }

  /** The grid, and the caller's place in it. */
  public CartParms getTopo() throws MPIException {
    return new CartParms(grid.dims(), grid.periods(), getCoords(getRank()));
  }

  /** The rank at some coordinates, which wrap around in periodic dimensions. */
  public int getRank(int[] coords) throws MPIException {
    return call(() -> grid().rankAt(coords));
  }

  /** The coordinates of a rank. */
  public int[] getCoords(int rank) throws MPIException {
    return call(() -> grid().coordinatesOf(rank));
  }

  /** The caller's partners when every rank sends {@code disp} steps along one dimension. */
  public ShiftParms shift(int direction, int disp) throws MPIException {
    int rank = getRank();
    return call(
        () ->
            new ShiftParms(
                grid.neighbor(rank, direction, -(long) disp, MPI.PROC_NULL),
                grid.neighbor(rank, direction, disp, MPI.PROC_NULL)));
  }

  /** Cuts the grid into smaller ones that have only the dimensions that remain. Collective. */
  public CartComm sub(boolean[] remainDims) throws MPIException {
    CartComm part = new CartComm(call(() -> grid().subgrid(remainDims)));
    return split(part, grid.firstRankOfSubgrid(getRank(), remainDims), getRank());
  }

  /** The rank that the caller would have in such a grid, or {@link MPI#UNDEFINED}. */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    return mapCart(dims, periods);
  }

  /**
   * Replaces the zeros in {@code dims} with the most even factors of {@code nnodes}, largest first.
   */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    Errhandler.guard(
        () -> BalancedDimensions.fill(nnodes, Errhandler.given(dims, "the array of dimensions")));
  }

  @Override
  Comm blank() {
    return new CartComm(grid);
  }

  @Override
  int topologyKind() {
    return MPI.CART;
  }

  @Override
  Neighbourhood neighbourhood() {
    if (neighbourhood == null) {
      int[] neighbors = grid.neighbors(getRank(), MPI.PROC_NULL);
      neighbourhood = new Neighbourhood(neighbors, neighbors, true);
    }
    return neighbourhood;
  }

  /** The grid, which a null communicator does not have. */
  private Grid grid() {
    membership();
    return grid;
  }
}
