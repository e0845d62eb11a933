package dev.rankwire.benchmarks;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntConsumer;
import mpi.MPI;
import mpi.Win;

/**
 * Times one access and its flush, from rank 0 to rank 1's window, while rank 1 waits in a barrier.
 * It prints each case and its microseconds, as {@code bin/compare} reads them.
 *
 * <p>The window is allocated, unless the argument is {@code tcp}: on one machine Open MPI maps an
 * allocated window whatever its transports are.
 */
public final class WindowLatency {
  private static final int TARGET = 1;
  private static final int MOST_LONGS = 8192;
  private static final int COUNTER = MOST_LONGS;
  private static final int PART_BYTES = 8 * MOST_LONGS + 4096;
  private static final int BATCHES = 11;
  private static final int CALLS_PER_LOOK = 16;
  private static final double WARM_UP_SECONDS = 0.2;
  private static final double BATCH_SECONDS = 0.01;

  private final Win window;
  private final LongBuffer buffer = MPI.newLongBuffer(MOST_LONGS);
  private final LongBuffer one = MPI.newLongBuffer(1).put(0, 1);
  private long stamp;
  private long tickets;

  private WindowLatency(Win window) {
    this.window = window;
  }

  public static void main(String[] args) {
    MPI.Init(args);
    Win window =
        args.length > 0 && args[0].equals("tcp")
            ? new Win(MPI.newByteBuffer(PART_BYTES), PART_BYTES, 8, MPI.INFO_NULL, MPI.COMM_WORLD)
            : Win.allocate(PART_BYTES, 8, MPI.INFO_NULL, MPI.COMM_WORLD);
    if (MPI.COMM_WORLD.getRank() == 0) {
      WindowLatency benchmark = new WindowLatency(window);
      window.lock(MPI.LOCK_SHARED, TARGET, 0);
      // The first pass lets the JIT see every path.
      benchmark.measureAll();
      System.out.print(benchmark.measureAll());
      window.unlock(TARGET);
    }
    MPI.COMM_WORLD.barrier();
    window.free();
    MPI.Finalize();
  }

  private String measureAll() {
    StringBuilder lines = new StringBuilder();
    for (int longs : new int[] {1, 128, MOST_LONGS}) {
      lines.append(measure("put", this::put, longs)).append(measure("get", this::get, longs));
    }
    return lines.append(measure("fetch-and-op", this::fetchAndAdd, 1)).toString();
  }

  private void put(int longs) {
    buffer.put(longs - 1, ++stamp);
    window.put(buffer, longs, MPI.LONG, TARGET, 0, longs, MPI.LONG);
    window.flush(TARGET);
  }

  /** Follows the puts of the same size, and so checks the last of them too. */
  private void get(int longs) {
    buffer.put(longs - 1, 0);
    window.get(buffer, longs, MPI.LONG, TARGET, 0, longs, MPI.LONG);
    window.flush(TARGET);
    expect(buffer.get(longs - 1), stamp);
  }

  private void fetchAndAdd(int longs) {
    window.fetchAndOp(one, buffer, MPI.LONG, TARGET, COUNTER, MPI.SUM);
    window.flush(TARGET);
    expect(buffer.get(longs - 1), tickets++);
  }

  private static void expect(long found, long wanted) {
    if (found != wanted) {
      throw new IllegalStateException("found " + found + " in place of " + wanted);
    }
  }

  private static String measure(String name, IntConsumer call, int longs) {
    long calls = 0;
    for (double spent = 0; spent < WARM_UP_SECONDS; calls += CALLS_PER_LOOK) {
      spent += secondsFor(CALLS_PER_LOOK, call, longs);
    }
    long perBatch = 1 + (long) (calls * BATCH_SECONDS / WARM_UP_SECONDS);
    double[] seconds = new double[BATCHES];
    Arrays.setAll(seconds, _ -> secondsFor(perBatch, call, longs));
    Arrays.sort(seconds);
    return String.format(
        Locale.ROOT, "%s/%d\t%f%n", name, 8 * longs, seconds[BATCHES / 2] / perBatch * 1e6);
  }

  private static double secondsFor(long calls, IntConsumer call, int longs) {
    double start = MPI.wtime();
    for (long i = 0; i < calls; i++) {
      call.accept(longs);
    }
    return MPI.wtime() - start;
  }
}
