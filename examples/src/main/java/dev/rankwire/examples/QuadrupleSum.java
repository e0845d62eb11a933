package dev.rankwire.examples;

import mpi.Float128;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Adds up a series in which huge terms cancel, in double and in quadruple precision. Doubles lose
 * the small terms, while 113 bits hold every partial sum exactly.
 */
public final class QuadrupleSum {
  private static final long TRIPLES = 100_000;
  private static final double[] TRIPLE = {1e16, 0.1, -1e16};

  private QuadrupleSum() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    long terms = TRIPLES * TRIPLE.length;

    double[] doubleSum = {0};
    Float128 partial = Float128.ZERO;
    for (long i = terms * rank / world.getSize(); i < terms * (rank + 1) / world.getSize(); i++) {
      double term = TRIPLE[(int) (i % TRIPLE.length)];
      doubleSum[0] += term;
      partial = partial.add(Float128.valueOf(term));
    }

    // In a buffer, a Float128 is two longs.
    long[] buffer = new long[2];
    partial.put(buffer, 0);
    world.allReduce(buffer, 1, MPI.FLOAT128, MPI.SUM);
    world.allReduce(doubleSum, 1, MPI.DOUBLE, MPI.SUM);
    Float128 sum = Float128.get(buffer, 0);

    boolean exact = sum.equals(Float128.valueOf(TRIPLE[1]).multiply(Float128.valueOf(TRIPLES)));
    if (rank == 0) {
      System.out.println("double precision:    " + doubleSum[0]);
      System.out.println("quadruple precision: " + sum + (exact ? " (exact)" : " (WRONG)"));
    }
    MPI.Finalize();
    System.exit(exact ? 0 : 1);
  }
}
