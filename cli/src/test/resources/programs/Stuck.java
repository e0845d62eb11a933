import mpi.MPI;

/** The last rank waits for a message that rank 0 will send only after a collective of all. */
public class Stuck {
  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    int[] value = {rank};
    System.out.println("rank " + rank + " is ready");
    if (rank == MPI.COMM_WORLD.getSize() - 1) {
      MPI.COMM_WORLD.recv(value, 1, MPI.INT, 0, 5);
    }
    MPI.COMM_WORLD.allReduce(value, 1, MPI.INT, MPI.SUM);
    MPI.COMM_WORLD.send(value, 1, MPI.INT, MPI.COMM_WORLD.getSize() - 1, 5);
    MPI.Finalize();
  }
}
