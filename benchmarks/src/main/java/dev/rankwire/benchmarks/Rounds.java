package dev.rankwire.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import mpi.MPI;

/** Times rounds that both ranks take part in, as {@code rounds.h} does for the C twins. */
final class Rounds {
  private static final int BATCHES = 5;
  private static final double WARM_UP_SECONDS = 0.02;
  private static final double BATCH_SECONDS = 0.003;

  private Rounds() {}

  /** A line for {@code bin/compare}. A round is two operations. */
  static String measure(String name, long bytes, Runnable round) {
    long rounds = 1;
    for (double spent = 0; spent < WARM_UP_SECONDS; ) {
      double seconds = secondsFor(rounds, round);
      spent += seconds;
      rounds *= seconds < BATCH_SECONDS ? 2 : 1;
    }
    double[] seconds = new double[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      seconds[batch] = secondsFor(rounds, round);
    }
    Arrays.sort(seconds);
    double micros = seconds[BATCHES / 2] / rounds / 2 * 1e6;
    return String.format(Locale.ROOT, "%s/%d\t%f%n", name, bytes, micros);
  }

  static void expect(double found, double wanted) {
    if (found != wanted) {
      throw new IllegalStateException("found " + found + " in place of " + wanted);
    }
  }

  private static double secondsFor(long rounds, Runnable round) {
    double start = MPI.wtime();
    for (long i = 0; i < rounds; i++) {
      round.run();
    }
    double[] seconds = {MPI.wtime() - start};
    MPI.COMM_WORLD.allReduce(seconds, 1, MPI.DOUBLE, MPI.MAX);
    return seconds[0];
  }
}
