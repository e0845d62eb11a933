import mpi.MPI;

/** Prints the sum of all ranks' numbers, from rank 0. */
public class Sum {
  public static void main(String[] args) {
    MPI.Init(args);
    int[] sum = {MPI.COMM_WORLD.getRank()};
    MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println("size " + MPI.COMM_WORLD.getSize() + " sum " + sum[0]);
    }
    MPI.Finalize();
  }
}
