package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_ANY_SOURCE;
import static dev.rankwire.capi.Abi.MPI_PROC_NULL;
import static dev.rankwire.capi.Abi.MPI_ROOT;

import mpi.MPI;

/** The special ranks have other numbers in C than in Java. */
final class Ranks {
  private Ranks() {}

  static int fromC(int rank) {
    if (rank >= 0) {
      return rank;
    }
    return switch (rank) {
      case MPI_PROC_NULL -> MPI.PROC_NULL;
      case MPI_ANY_SOURCE -> MPI.ANY_SOURCE;
      case MPI_ROOT -> MPI.ROOT;
      // It means nothing in C, and must mean nothing in Java.
      case MPI.ROOT -> MPI_ROOT;
      default -> rank;
    };
  }

  static int toC(int rank) {
    return rank == MPI.PROC_NULL ? MPI_PROC_NULL : rank == MPI.ANY_SOURCE ? MPI_ANY_SOURCE : rank;
  }
}
