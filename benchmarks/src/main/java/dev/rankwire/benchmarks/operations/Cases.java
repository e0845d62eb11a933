package dev.rankwire.benchmarks.operations;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import mpi.Datatype;
import mpi.MPI;

/**
 * Runs cases, and holds the buffers of the one that is running. A case is a call that is given a
 * root, 0 and 1 in turn, so that one call cannot overlap the next. Its result is a digest of rank
 * 1's buffers after two calls, which {@code bin/compare} checks against the C libraries'.
 */
final class Cases {
  private static final int BATCHES = 5;
  private static final double WARM_UP_SECONDS = 0.01;
  private static final double BATCH_SECONDS = 0.0015;

  /**
   * After this a slow case starts no further batch, and one that the JIT disturbs is not repeated.
   */
  private static final double ENOUGH_SECONDS = 0.15;

  final int rank = MPI.COMM_WORLD.getRank();
  final int peer = 1 - rank;
  final boolean direct;

  Datatype type = MPI.BYTE;
  int count;
  Object out = new byte[0];
  Object in = out;

  /** What a window or a file holds before the calls, and then what it held after them. */
  Object other = out;

  /** Each buffer has room for so many times {@link #count} items. */
  int spread = 2;

  private final String group;
  private final Pattern wanted;
  private final int[] sizes;
  private Runnable begin = () -> {};
  private Runnable end = begin;
  private boolean anyRan;
  private boolean reporting;

  Cases(boolean direct, String group, Pattern wanted, int[] sizes) {
    this.direct = direct;
    this.group = group;
    this.wanted = wanted;
    this.sizes = sizes;
  }

  /** On the rank for which it is longest. */
  static double secondsSince(double start) {
    double[] seconds = {MPI.wtime() - start};
    MPI.COMM_WORLD.allReduce(seconds, 1, MPI.DOUBLE, MPI.MAX);
    return seconds[0];
  }

  boolean anyRan() {
    return anyRan;
  }

  void startReporting() {
    reporting = true;
  }

  /** What runs, untimed, around the calls of each of the following cases. */
  void around(Runnable before, Runnable after) {
    begin = before;
    end = after;
  }

  void alone() {
    around(() -> {}, () -> {});
  }

  void eachSize(String name, Datatype item, IntConsumer call) {
    for (int bytes : sizes) {
      measure(name, item, bytes, call);
    }
  }

  void eachSize(String name, IntConsumer call) {
    eachSize(name, MPI.DOUBLE, call);
  }

  void oneSize(String name, int bytes, IntConsumer call) {
    measure(name, MPI.LONG, bytes, call);
  }

  private void measure(String name, Datatype item, int bytes, IntConsumer call) {
    if (!wanted.matcher(group + ": " + name + "/" + bytes).find()) {
      return;
    }
    anyRan = true;
    type = item;
    int extent = (int) type.getExtentBytes();
    count = Math.max(1, bytes / extent);
    int used = Math.multiplyExact((count * extent + 255) / 128 * 128, spread);
    out = Buffers.filled(direct, type, used, rank);
    in = Buffers.filled(direct, type, used, rank + 2);
    other = Buffers.filled(direct, type, used, rank + 4);
    begin.run();
    secondsFor(2, call);
    end.run();
    long result = Buffers.digest(other, used, Buffers.digest(in, used, 0));
    begin.run();
    double start = MPI.wtime();
    double micros;
    long compiling;
    do {
      compiling = millisCompiling();
      micros = microsPerCall(call);
    } while (reporting && millisCompiling() > compiling && secondsSince(start) < ENOUGH_SECONDS);
    end.run();
    if (reporting && rank == 1) {
      System.out.printf(Locale.ROOT, "%s/%d\t%f\t%d%n", name, bytes, micros, result);
    }
  }

  private double microsPerCall(IntConsumer call) {
    long calls = 2;
    for (double spent = 0; spent < WARM_UP_SECONDS; ) {
      double seconds = secondsFor(calls, call);
      spent += seconds;
      calls *= seconds < BATCH_SECONDS ? 2 : 1;
    }
    double[] seconds = new double[BATCHES];
    int batches = 0;
    for (double spent = 0; reporting && batches < BATCHES && spent < ENOUGH_SECONDS; batches++) {
      seconds[batches] = secondsFor(calls, call);
      spent += seconds[batches];
    }
    Arrays.sort(seconds, 0, batches);
    return seconds[batches / 2] / calls * 1e6;
  }

  /** On both ranks together. */
  private static long millisCompiling() {
    long[] millis = {ManagementFactory.getCompilationMXBean().getTotalCompilationTime()};
    MPI.COMM_WORLD.allReduce(millis, 1, MPI.LONG, MPI.SUM);
    return millis[0];
  }

  private static double secondsFor(long calls, IntConsumer call) {
    double start = MPI.wtime();
    for (long i = 0; i < calls; i++) {
      call.accept((int) i & 1);
    }
    return secondsSince(start);
  }
}
