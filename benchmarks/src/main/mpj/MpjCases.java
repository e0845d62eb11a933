import mpi.MPI;

/** {@link ApiCases} through MPJ Express's API. */
public final class MpjCases extends ApiCases {
  private final int rank = MPI.COMM_WORLD.Rank();

  @Override
  int rank() {
    return rank;
  }

  @Override
  void send(double[] values) {
    MPI.COMM_WORLD.Send(values, 0, values.length, MPI.DOUBLE, 1 - rank, 0);
  }

  @Override
  void receive(double[] values) {
    MPI.COMM_WORLD.Recv(values, 0, values.length, MPI.DOUBLE, 1 - rank, 0);
  }

  @Override
  void allReduce(double[] values, double[] sums) {
    MPI.COMM_WORLD.Allreduce(values, 0, sums, 0, values.length, MPI.DOUBLE, MPI.SUM);
  }

  @Override
  double[][] broadcast(double[][] matrix) {
    MPI.COMM_WORLD.Bcast(matrix, 0, matrix.length, MPI.OBJECT, 0);
    return matrix;
  }
}
