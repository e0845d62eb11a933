package dev.rankwire.benchmarks;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/**
 * What must not grow: the cost of matching with the length of the queues, an idle poll and shared
 * memory with the ranks of a pod, and the heap with the calls that are made. With more than two
 * ranks it measures only what depends on their number.
 */
public final class Overheads {
  private static final int CALLS = 200_000;
  private static final int TRIES = 8;
  private static final int LONG_DOUBLES = 8192;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int[] one = new int[1];

  private Overheads() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    MPI.Init(args);
    Overheads benchmark = new Overheads();
    benchmark.pod();
    if (MPI.COMM_WORLD.getSize() == 2) {
      benchmark.allocation("direct", MPI.newDoubleBuffer(LONG_DOUBLES));
      benchmark.allocation("array", new double[LONG_DOUBLES]);
      if (benchmark.rank == 0) {
        benchmark.matching(10);
        benchmark.matching(10_000);
      }
    }
    MPI.Finalize();
  }

  /** After every rank has sent to every other, rank 0 polls while the rest sleep. */
  private void pod() throws IOException, InterruptedException {
    int ranks = world.getSize();
    for (int step = 1; step < ranks; step++) {
      world.sendRecvReplace(
          one, 1, MPI.INT, (rank + step) % ranks, 0, (rank + ranks - step) % ranks, 0);
    }
    world.barrier();
    if (rank == 0) {
      report("an idle poll, ns", nanosOf(() -> world.iProbe(MPI.ANY_SOURCE, 0)));
      report("a rank's share of the pod's shared memory, KiB", (double) sharedKibibytes());
    }
    for (Request end = world.iBarrier(); !end.test(); ) {
      Thread.sleep(100);
    }
  }

  private static long sharedKibibytes() throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/smaps_rollup"))) {
      if (line.startsWith("Pss_Shmem:")) {
        return Long.parseLong(line.replaceAll("\\D", ""));
      }
    }
    throw new IOException("the kernel does not report Pss_Shmem");
  }

  /** A message to the rank itself, whose tag comes after those of all that wait. */
  private void matching(int waiting) {
    Intracomm self = MPI.COMM_SELF;
    Runnable message =
        () -> self.sendRecv(one, 0, MPI.INT, 0, waiting, one, 0, MPI.INT, 0, waiting);
    Request[] receives = new Request[waiting];
    for (int tag = 0; tag < waiting; tag++) {
      receives[tag] = self.iRecv(one, 0, MPI.INT, 0, tag);
    }
    report("a message past " + waiting + " pending receives, ns", nanosOf(message));
    for (int tag = 0; tag < 2 * waiting; tag++) {
      self.send(one, 0, MPI.INT, 0, tag % waiting);
    }
    Request.waitAll(receives);
    report("a message past " + waiting + " unexpected messages, ns", nanosOf(message));
    for (int tag = 0; tag < waiting; tag++) {
      self.recv(one, 0, MPI.INT, 0, tag);
    }
  }

  private void allocation(String kind, Object buffer) {
    for (int count : new int[] {1, LONG_DOUBLES}) {
      String what = " of " + count + " doubles, " + kind + ", bytes allocated";
      int calls = count == 1 ? CALLS : CALLS / 20;
      report("send or recv" + what, bytesOf(calls, () -> blocking(buffer, count)));
      report("iSend or iRecv" + what, bytesOf(calls, () -> nonblocking(buffer, count)));
      report(
          "allReduce" + what,
          bytesOf(calls, () -> world.allReduce(buffer, count, MPI.DOUBLE, MPI.MAX)));
    }
  }

  private void blocking(Object buffer, int count) {
    if (rank == 1) {
      world.send(buffer, count, MPI.DOUBLE, 0, 0);
    } else {
      world.recv(buffer, count, MPI.DOUBLE, 1, 0);
    }
  }

  private void nonblocking(Object buffer, int count) {
    if (rank == 1) {
      world.iSend(buffer, count, MPI.DOUBLE, 0, 0).waitFor();
    } else {
      world.iRecv(buffer, count, MPI.DOUBLE, 1, 0).waitFor();
    }
  }

  /** For one call in the steady state, on the rank that allocates more. */
  private double bytesOf(int calls, Runnable call) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    double[] least = {Double.MAX_VALUE};
    for (int attempt = 0; attempt < TRIES; attempt++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      repeat(calls, call);
      double bytes = (double) (threads.getCurrentThreadAllocatedBytes() - before);
      least[0] = Math.min(least[0], bytes / calls);
    }
    world.allReduce(least, 1, MPI.DOUBLE, MPI.MAX);
    return least[0];
  }

  private static double nanosOf(Runnable call) {
    long least = Long.MAX_VALUE;
    for (int attempt = 0; attempt < TRIES; attempt++) {
      long start = System.nanoTime();
      repeat(CALLS, call);
      least = Math.min(least, System.nanoTime() - start);
    }
    return (double) least / CALLS;
  }

  private static void repeat(int calls, Runnable call) {
    for (int i = 0; i < calls; i++) {
      call.run();
    }
  }

  private void report(String what, double figure) {
    if (rank == 0) {
      System.out.printf(Locale.ROOT, "| %s | %.0f |%n", what, figure);
    }
  }
}
