package dev.rankwire.examples;

import mpi.MPI;

/** Every rank says who and where it is. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    int size = MPI.COMM_WORLD.getSize();
    System.out.println("Hello from rank " + rank + " of " + size + " on " + MPI.getProcessorName());
    MPI.Finalize();
  }
}
