package dev.rankwire.cli.bench;

import java.util.Arrays;
import java.util.function.IntConsumer;
import mpi.Intracomm;
import mpi.MPI;

/** Times rounds in batches. A batch takes as long as its slowest rank, so all ranks read alike. */
record Stopwatch(Intracomm world, double seconds) {
  private static final int BATCHES = 7;
  private static final int MAX_ROUNDS = 1 << 28;

  /** The median batch, after the batches that find how long one must be, which also warm up. */
  double secondsPerRound(IntConsumer operation) {
    int rounds = 1;
    while (time(operation, rounds) < seconds / (2 * BATCHES) && rounds < MAX_ROUNDS) {
      rounds *= 2;
    }
    double[] times = new double[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      times[batch] = time(operation, rounds);
    }
    Arrays.sort(times);
    return times[BATCHES / 2] / rounds;
  }

  private double time(IntConsumer operation, int rounds) {
    world.barrier();
    long start = System.nanoTime();
    for (int round = 0; round < rounds; round++) {
      operation.accept(round);
    }
    double[] elapsed = {Math.max(1, System.nanoTime() - start) / 1e9};
    world.allReduce(elapsed, 1, MPI.DOUBLE, MPI.MAX);
    return elapsed[0];
  }
}
