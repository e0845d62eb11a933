package dev.rankwire.examples;

import java.nio.LongBuffer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.MPI;
import mpi.Win;

/**
 * Counts primes in blocks of unequal cost. Whoever is free takes the next block from a counter in
 * rank 0's window, and puts the result beside it. Rank 0 hands out nothing, and computes too.
 */
public final class Primes {
  private static final int BLOCKS = 100;
  private static final int BLOCK_SIZE = 10_000;

  /** The counter follows the blocks' results. */
  private static final int NEXT_BLOCK = BLOCKS;

  private Primes() {}

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    long bytes = rank == 0 ? Long.BYTES * (BLOCKS + 1L) : 0;
    Win table = Win.allocate(bytes, Long.BYTES, MPI.INFO_NULL, MPI.COMM_WORLD);

    table.lock(MPI.LOCK_SHARED, 0, 0);
    for (long block = takeBlock(table); block < BLOCKS; block = takeBlock(table)) {
      long[] count = {primesFrom(block * BLOCK_SIZE)};
      table.put(count, 1, MPI.LONG, 0, block, 1, MPI.LONG);
    }
    table.unlock(0);
    table.fence(MPI.MODE_NOSUCCEED);

    if (rank == 0) {
      LongBuffer counts = table.getBuffer().asLongBuffer();
      long total = IntStream.range(0, BLOCKS).mapToLong(counts::get).sum();
      System.out.println(total + " primes below " + BLOCKS * BLOCK_SIZE);
    }
    table.free();
    MPI.Finalize();
  }

  private static long takeBlock(Win table) {
    long[] block = new long[1];
    table.fetchAndOp(new long[] {1}, block, MPI.LONG, 0, NEXT_BLOCK, MPI.SUM);
    table.flush(0);
    return block[0];
  }

  private static long primesFrom(long first) {
    return LongStream.range(first, first + BLOCK_SIZE).filter(Primes::isPrime).count();
  }

  private static boolean isPrime(long number) {
    for (long divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return false;
      }
    }
    return number > 1;
  }
}
