import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.PerformanceHandle;
import mpi.PerformanceSession;
import mpi.Tool;

/** Rank 0 sends rank 1 eight messages of 1 MiB, and says how they travelled. */
public class SingleCopy {
  public static void main(String[] args) {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    try (Tool tool = Tool.open()) {
      PerformanceSession session = tool.createSession();
      PerformanceHandle bytes = session.allocHandle("shm_single_copy_bytes");
      PerformanceHandle refusals = session.allocHandle("shm_single_copy_refusals");
      session.startAll();
      int count = 1 << 17;
      LongBuffer message = MPI.newLongBuffer(count);
      for (long i = 1; i <= 8; i++) {
        if (world.getRank() == 0) {
          world.send(message.put(count - 1, i), count, MPI.LONG, 1, 0);
        } else {
          world.recv(message, count, MPI.LONG, 0, 0);
        }
        if (message.get(count - 1) != i) {
          throw new IllegalStateException("message " + i + " is wrong");
        }
      }
      long[] totals = {bytes.read() >> 20, refusals.read()};
      world.allReduce(totals, 2, MPI.LONG, MPI.SUM);
      if (world.getRank() == 0) {
        System.out.println(totals[0] + " MiB in one copy, " + totals[1] + " refusals");
      }
    }
    MPI.Finalize();
  }
}
