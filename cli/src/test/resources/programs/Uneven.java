import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;

/** Rank 1 takes far longer over each step than the others. It runs until a file appears. */
public class Uneven {
  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    System.out.println("rank " + rank + " is ready");
    int[] stop = new int[256];
    while (stop[0] == 0) {
      step(rank);
      stop[0] = Files.exists(Path.of(args[0])) ? 1 : 0;
      MPI.COMM_WORLD.allReduce(stop, stop.length, MPI.INT, MPI.MAX);
    }
    MPI.Finalize();
  }

  private static void step(int rank) throws InterruptedException {
    if (rank == 1) {
      Thread.sleep(50);
    }
  }
}
