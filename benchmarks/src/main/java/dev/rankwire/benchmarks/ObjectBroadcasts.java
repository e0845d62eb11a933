package dev.rankwire.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Times {@code bcastObject} of a {@code double[1000][1000]} against {@code bcast} of the same
 * values in one flat array, which every rank has allocated beforehand. A third time is that of the
 * flat array where the receivers allocate a new one for each call, as they must for an object.
 *
 * <p>They take turns in batches, and a barrier follows each call. Each time is the median batch's
 * mean, on the slowest rank, so it includes the garbage collections that the new matrices cause.
 */
public final class ObjectBroadcasts {
  private static final int SIDE = 1000;
  private static final int CALLS_PER_BATCH = 40;
  private static final int WARM_UPS = 25;
  private static final int BATCHES = 15;

  private ObjectBroadcasts() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    double[] flat = new double[SIDE * SIDE];
    double[][] matrix = new double[SIDE][];
    if (world.getRank() == 0) {
      Arrays.setAll(flat, i -> i);
      Arrays.setAll(matrix, row -> rowOf(flat, row));
    }

    double[] flatTimes = new double[WARM_UPS + BATCHES];
    double[] objectTimes = new double[WARM_UPS + BATCHES];
    double[] newFlatTimes = new double[WARM_UPS + BATCHES];
    for (int batch = 0; batch < flatTimes.length; batch++) {
      flatTimes[batch] = secondsPerCall(() -> world.bcast(flat, flat.length, MPI.DOUBLE, 0));
      newFlatTimes[batch] =
          secondsPerCall(
              () ->
                  world.bcast(
                      world.getRank() == 0 ? flat : new double[flat.length],
                      flat.length,
                      MPI.DOUBLE,
                      0));
      objectTimes[batch] = secondsPerCall(() -> world.bcastObject(matrix, 0));
    }
    double[][] received = world.bcastObject(matrix, 0);
    for (int row = 0; row < SIDE; row++) {
      if (!Arrays.equals(received[row], rowOf(flat, row))) {
        throw new IllegalStateException("the two broadcasts differ in row " + row);
      }
    }

    double flatTime = medianOfSlowest(flatTimes);
    double objectTime = medianOfSlowest(objectTimes);
    double newFlatTime = medianOfSlowest(newFlatTimes);
    if (world.getRank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "%d ranks: flat array %.2f ms, double[%d][%d] %.2f ms, %.2f times as long; new flat array %.2f ms%n",
          world.getSize(),
          flatTime * 1e3,
          SIDE,
          SIDE,
          objectTime * 1e3,
          objectTime / flatTime,
          newFlatTime * 1e3);
    }
    MPI.Finalize();
  }

  private static double[] rowOf(double[] flat, int row) {
    return Arrays.copyOfRange(flat, row * SIDE, (row + 1) * SIDE);
  }

  private static double secondsPerCall(Runnable broadcast) {
    MPI.COMM_WORLD.barrier();
    double start = MPI.wtime();
    for (int call = 0; call < CALLS_PER_BATCH; call++) {
      broadcast.run();
      MPI.COMM_WORLD.barrier();
    }
    return (MPI.wtime() - start) / CALLS_PER_BATCH;
  }

  private static double medianOfSlowest(double[] times) {
    MPI.COMM_WORLD.allReduce(times, times.length, MPI.DOUBLE, MPI.MAX);
    Arrays.sort(times, WARM_UPS, times.length);
    return times[WARM_UPS + BATCHES / 2];
  }
}
