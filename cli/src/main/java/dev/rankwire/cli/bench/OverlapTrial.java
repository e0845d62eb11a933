package dev.rankwire.cli.bench;

import mpi.MPI;
import mpi.Request;

/**
 * Times a nonblocking allreduce alone, and then around work that takes as long and calls no MPI.
 * The reading is the share of the allreduce's time that the work hid.
 */
final class OverlapTrial implements Trial {
  private final Exchange exchange;
  private long workNanos;

  OverlapTrial(Stage stage) {
    Payload out = stage.doubles();
    Payload in = stage.doubles();
    exchange =
        new Exchange(stage, out, in, 1, _ -> round(stage, out, in), CollectiveTrials.sums(stage));
  }

  private void round(Stage stage, Payload out, Payload in) {
    Request sum =
        stage.world().iAllReduce(out.buffer(), in.buffer(), out.count(), MPI.DOUBLE, MPI.SUM);
    if (workNanos > 0) {
      long start = System.nanoTime();
      while (System.nanoTime() - start < workNanos) {
        Thread.onSpinWait();
      }
    }
    sum.waitFor();
  }

  @Override
  public void check(int round) {
    exchange.check(round);
  }

  @Override
  public double measure(Stopwatch stopwatch) {
    workNanos = 0;
    double alone = exchange.measure(stopwatch);
    workNanos = (long) (alone * 1e9);
    double exposed = exchange.measure(stopwatch) - alone;
    return Math.clamp(1 - exposed / alone, 0, 1);
  }
}
