import java.io.FileInputStream;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mpi.MPI;

/** Rank 0 connects to rank 1, once the "client" or the "server" has only so many descriptors left. */
public class OutOfFiles {
  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    Path ready = Path.of("ready");
    List<FileInputStream> open = new ArrayList<>();
    if (rank == (args[0].equals("client") ? 0 : 1)) {
      try {
        while (true) {
          open.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException full) {
        for (int spare = Integer.parseInt(args[1]); spare > 0; spare--) {
          open.removeLast().close();
        }
        Files.createDirectory(ready);
      }
    }
    while (!Files.exists(ready)) {
      Thread.sleep(10);
    }
    if (rank == 0) {
      MPI.COMM_WORLD.sSend(new int[1], 1, MPI.INT, 1, 0);
    } else {
      Thread.sleep(Long.MAX_VALUE);
    }
    Reference.reachabilityFence(open);
  }
}
