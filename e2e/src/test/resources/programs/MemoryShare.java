import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/** Fills most of its heap, and then does all that makes the runtime allocate outside the heap. */
public class MemoryShare {
  private static final int PIECE_BYTES = 1 << 16;

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    long heap = Runtime.getRuntime().maxMemory();
    double[] values = new double[(int) (heap / 4 / Double.BYTES)];
    List<byte[]> ballast = new ArrayList<>();
    while (ballast.size() < heap / 4 / PIECE_BYTES) {
      ballast.add(new byte[PIECE_BYTES]);
    }

    for (int round = 0; round < 40; round++) {
      world.allToAll(values, values.length / world.getSize(), MPI.DOUBLE);
    }
    for (int round = 0; round < 60; round++) {
      Intracomm copy = world.dup();
      copy.allReduce(values, 1 << 18, MPI.DOUBLE, MPI.SUM);
      copy.exScan(values, 1 << 18, MPI.DOUBLE, MPI.SUM);
      copy.agree(1);
      copy.free();
    }
    for (int bytes = 1025; bytes < PIECE_BYTES; bytes = 2 * bytes - 1) {
      floodRankZero(world, ballast.getFirst(), bytes);
    }

    long share = Long.parseLong(System.getenv().getOrDefault("RANKWIRE_MEMORY_BYTES", "0"));
    System.out.printf(
        "rank %d is through, with a share of %d MiB: %s%n", world.getRank(), share >> 20, peak());
    MPI.Finalize();
  }

  private static void floodRankZero(Intracomm world, byte[] data, int bytes) {
    int count = (8 << 20) / bytes;
    Request[] sends = new Request[world.getRank() == 0 ? 0 : count];
    for (int i = 0; i < sends.length; i++) {
      sends[i] = world.iSend(data, bytes, MPI.BYTE, 0, 0);
    }
    world.barrier();
    for (int i = 0; world.getRank() == 0 && i < count * (world.getSize() - 1); i++) {
      world.recv(data, bytes, MPI.BYTE, MPI.ANY_SOURCE, 0);
    }
    Request.waitAll(sends);
  }

  private static String peak() throws Exception {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM") || line.startsWith("Rss"))
        .toList()
        .toString();
  }
}
