package dev.rankwire.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.LongStream;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Times collective against independent writes of 8-byte items, which the ranks hold in turn.
 * Arguments: a folder that all ranks share, and optionally the items of each rank.
 *
 * <p>Each time is the median of several runs into an empty file, from a barrier until the slowest
 * rank's write returns. Flushing is left out, because it costs both ways the same.
 */
public final class InterleavedWrites {
  private static final int DEFAULT_ITEMS = 250_000;
  private static final int WARM_UPS = 5;
  private static final int RUNS = 7;

  private InterleavedWrites() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 1
        || args.length > 2
        || (args.length == 2 && !args[1].matches("[1-9][0-9]{0,7}"))) {
      System.err.println("usage: InterleavedWrites FOLDER [ITEMS_PER_RANK, below 10^8]");
      System.exit(2);
    }
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int size = world.getSize();
    int items = args.length == 2 ? Integer.parseInt(args[1]) : DEFAULT_ITEMS;
    long[] mine = LongStream.range(0, items).map(i -> i * size + rank).toArray();

    String path = Files.createDirectories(Path.of(args[0])).resolve("interleaved.bin").toString();
    File file =
        new File(
            world,
            path,
            MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
    Datatype inTurn = Datatype.createResized(MPI.LONG, 0, (long) Long.BYTES * size);
    inTurn.commit();
    file.setView((long) Long.BYTES * rank, MPI.LONG, inTurn, "native");

    double independent = seconds(file, mine, () -> file.writeAt(0, mine, items, MPI.LONG));
    double collective = seconds(file, mine, () -> file.writeAtAll(0, mine, items, MPI.LONG));
    file.close();

    if (rank == 0) {
      System.out.printf(
          Locale.ROOT,
          "%d ranks, %d items each: independent %.1f ms, collective %.1f ms, %.1f times as fast%n",
          size,
          items,
          independent * 1e3,
          collective * 1e3,
          independent / collective);
    }
    MPI.Finalize();
  }

  private static double seconds(File file, long[] mine, Runnable write) {
    double[] times = new double[WARM_UPS + RUNS];
    for (int run = 0; run < times.length; run++) {
      file.setSize(0);
      MPI.COMM_WORLD.barrier();
      double start = MPI.wtime();
      write.run();
      times[run] = MPI.wtime() - start;
    }
    MPI.COMM_WORLD.allReduce(times, times.length, MPI.DOUBLE, MPI.MAX);

    long[] back = new long[mine.length];
    file.readAt(0, back, back.length, MPI.LONG);
    if (!Arrays.equals(back, mine)) {
      throw new IllegalStateException("the file does not hold what was written");
    }
    Arrays.sort(times, WARM_UPS, times.length);
    return times[WARM_UPS + RUNS / 2];
  }
}
