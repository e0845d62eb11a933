import mpi.MPI;

/** {@link ApiCases} through Rankwire's own API. */
public final class OwnCases extends ApiCases {
  private final int rank = MPI.COMM_WORLD.getRank();

  @Override
  int rank() {
    return rank;
  }

  @Override
  void send(double[] values) {
    MPI.COMM_WORLD.send(values, values.length, MPI.DOUBLE, 1 - rank, 0);
  }

  @Override
  void receive(double[] values) {
    MPI.COMM_WORLD.recv(values, values.length, MPI.DOUBLE, 1 - rank, 0);
  }

  @Override
  void allReduce(double[] values, double[] sums) {
    MPI.COMM_WORLD.allReduce(values, sums, values.length, MPI.DOUBLE, MPI.SUM);
  }

  @Override
  double[][] broadcast(double[][] matrix) {
    return MPI.COMM_WORLD.bcastObject(matrix, 0);
  }
}
