package dev.rankwire.cli;

import mpi.MPI;
import mpi.Request;

/** The job that {@code bin/rehearse} runs, to learn which classes jobs load. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    int size = MPI.COMM_WORLD.getSize();
    for (int count : new int[] {1, 100_000}) {
      double[] values = new double[count];
      Request receive =
          MPI.COMM_WORLD.iRecv(MPI.newDoubleBuffer(count), count, MPI.DOUBLE, MPI.ANY_SOURCE, 0);
      MPI.COMM_WORLD.send(values, count, MPI.DOUBLE, (rank + 1) % size, 0);
      receive.waitFor();
      MPI.COMM_WORLD.allReduce(values, count, MPI.DOUBLE, MPI.SUM);
      MPI.COMM_WORLD.bcast(values, count, MPI.DOUBLE, 0);
    }
    // Repeated collectives get a segment, and long arrays go straight to a socket.
    double[] repeated = new double[1 << 18];
    for (int step = 0; step < 32; step++) {
      MPI.COMM_WORLD.allReduce(repeated, 1, MPI.DOUBLE, MPI.SUM);
      MPI.COMM_WORLD.bcast(repeated, repeated.length, MPI.DOUBLE, 0);
    }
    MPI.COMM_WORLD.barrier();
    System.out.printf("rank %d of %d: %.1f%n", rank, size, MPI.wtime());
    MPI.Finalize();
  }
}
