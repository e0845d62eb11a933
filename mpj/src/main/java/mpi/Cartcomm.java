package mpi;

import dev.rankwire.mpj.Communicator;
import dev.rankwire.mpj.Topologies;

/** A communicator whose ranks form a grid. */
public class Cartcomm extends Intracomm {
  Cartcomm(Communicator communicator) {
    super(communicator);
  }

  public static void Dims_create(int nnodes, int[] dims) throws MPIException {
    Topologies.chooseDims(nnodes, dims);
  }

  public CartParms Get() throws MPIException {
    return new CartParms(
        Topologies.dims(communicator), Topologies.periods(communicator), Coords(Rank()));
  }

  /** Coordinates wrap around in every dimension. */
  public int Rank(int[] coords) throws MPIException {
    return Topologies.rankAt(communicator, coords);
  }

  public int[] Coords(int rank) throws MPIException {
    return Topologies.coords(communicator, rank);
  }

  public ShiftParms Shift(int direction, int disp) throws MPIException {
    int[] ends = Topologies.shift(communicator, direction, disp);
    return new ShiftParms(ends[0], ends[1]);
  }

  public Cartcomm Sub(boolean[] remainDims) throws MPIException {
    return new Cartcomm(Topologies.subgrid(communicator, remainDims));
  }

  public int Map(int[] dims, boolean[] periods) throws MPIException {
    return Topologies.map(communicator, dims, periods);
  }

  @Override
  public int Topo_test() throws MPIException {
    return MPI.CART;
  }

  @Override
  public Object clone() throws MPIException {
    return new Cartcomm(communicator.duplicate());
  }
}
