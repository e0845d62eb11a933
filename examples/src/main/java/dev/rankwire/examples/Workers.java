package dev.rankwire.examples;

import java.util.stream.IntStream;
import mpi.Intercomm;
import mpi.MPI;

/** The job's ranks spawn workers that count primes, and collect the total. */
public final class Workers {
  private static final int WORKERS = 3;
  private static final int LIMIT = 100_000;

  private Workers() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Intercomm parent = Intercomm.getParent();
    if (parent.isNull()) {
      manage();
    } else {
      work(parent);
    }
    MPI.Finalize();
  }

  private static void manage() {
    String[] arguments = {"-cp", System.getProperty("java.class.path"), Workers.class.getName()};
    Intercomm workers = MPI.COMM_WORLD.spawn("java", arguments, WORKERS, MPI.INFO_NULL, 0, null);

    int root = workers.getRank() == 0 ? MPI.ROOT : MPI.PROC_NULL;
    workers.bcast(new int[] {LIMIT}, 1, MPI.INT, root);
    long[] primes = {0};
    workers.reduce(null, primes, 1, MPI.LONG, MPI.SUM, root);
    if (root == MPI.ROOT) {
      System.out.println(
          workers.getRemoteSize() + " workers found " + primes[0] + " primes below " + LIMIT);
    }
    workers.disconnect();
  }

  /** The workers have a world of their own, in which they take turns at the numbers. */
  private static void work(Intercomm parent) {
    int[] limit = {0};
    parent.bcast(limit, 1, MPI.INT, 0);
    int size = MPI.COMM_WORLD.getSize();
    long primes =
        IntStream.iterate(2 + MPI.COMM_WORLD.getRank(), n -> n < limit[0], n -> n + size)
            .filter(Workers::isPrime)
            .count();
    parent.reduce(new long[] {primes}, null, 1, MPI.LONG, MPI.SUM, 0);
    parent.disconnect();
  }

  private static boolean isPrime(int n) {
    return IntStream.rangeClosed(2, (int) Math.sqrt(n)).noneMatch(factor -> n % factor == 0);
  }
}
