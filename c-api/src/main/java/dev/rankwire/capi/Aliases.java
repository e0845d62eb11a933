package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_BOTTOM;
import static dev.rankwire.capi.Abi.MPI_IN_PLACE;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import mpi.Comm;
import mpi.Datatype;

/**
 * Refuses a collective that would receive into the very data that it sends. The runtime cannot
 * tell, since it knows buffers apart by their identity.
 */
final class Aliases {
  private Aliases() {}

  /** {@code used} says whether this rank has data at both addresses. */
  static void check(long first, long second, boolean used, Comm comm) {
    if (first == second) {
      check(first, second, used && !comm.isInter());
    }
  }

  /** For two buffers that {@code alike} says have the same blocks. */
  static void check(long first, long second, long[] counts, boolean alike, Comm comm) {
    if (first == second && alike) {
      check(first, second, Arrays.stream(counts).anyMatch(count -> count > 0), comm);
    }
  }

  static void check(long first, long second, boolean used) {
    if (first == second && used && first != MPI_BOTTOM && first != MPI_IN_PLACE) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "the send and receive buffers are the same; use two, or MPI_IN_PLACE in a collective");
    }
  }

  /**
   * For a rank's own data, and its block of {@code count} items in a buffer that holds all. Two
   * datatypes may keep those apart at one address, so {@code used} must be false for them.
   */
  static void checkBlock(long own, long all, long count, Datatype type, boolean used, Comm comm) {
    if (used && count > 0 && !type.isNull() && own != MPI_IN_PLACE) {
      check(own, all + comm.getRank() * count * type.getExtentBytes(), true, comm);
    }
  }

  /** The same for blocks that vary. The arrays are empty at a rank that has no such buffer. */
  static void checkBlock(
      long own,
      long all,
      long[] counts,
      long[] displacements,
      Datatype type,
      boolean used,
      Comm comm) {
    int rank = comm.getRank();
    if (used && rank < counts.length && !type.isNull()) {
      check(own, all + displacements[rank] * type.getExtentBytes(), counts[rank] > 0, comm);
    }
  }
}
