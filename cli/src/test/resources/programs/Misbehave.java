import java.util.concurrent.locks.LockSupport;
import mpi.MPI;

/** Rank 1 does what its argument says, while the others wait for a message from it. */
public class Misbehave {
  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    MPI.COMM_WORLD.barrier();
    if (MPI.COMM_WORLD.getRank() != 1 % MPI.COMM_WORLD.getSize() || args[0].equals("wait")) {
      System.out.println("ready");
      MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1, 0);
    }
    switch (args[0]) {
      case "throw" -> {
        new Thread(
                () -> {
                  while (true) {
                    LockSupport.park();
                  }
                })
            .start();
        throw new IllegalStateException("no\nluck");
      }
      case "abort" -> MPI.COMM_WORLD.abort(42);
      case "crash" -> new ProcessBuilder("sh", "-c", "kill -KILL $PPID").start().waitFor();
      case "return" -> {}
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
