package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_GROUP_EMPTY;
import static dev.rankwire.capi.Abi.MPI_GROUP_NULL;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import mpi.Group;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** Handles of groups. */
final class Groups {
  static final Handles<Group> HANDLES =
      new Handles<Group>("group", ErrorClass.GROUP, MPI_GROUP_NULL)
          .predefine(MPI_GROUP_EMPTY, MPI.GROUP_EMPTY);

  private Groups() {}

  /** Programs compare a handle with {@code MPI_GROUP_EMPTY}. */
  static int add(@Nullable Group group) {
    return group != null && group.getSize() == 0 ? MPI_GROUP_EMPTY : HANDLES.add(group);
  }

  static int length(int n) {
    if (n < 0) {
      throw new MpiFailure(ErrorClass.ARG, "an array cannot have " + n + " entries");
    }
    return n;
  }

  /** Reads triples of a first rank, a last rank and a stride. */
  static int[][] ranges(long address, int n) {
    int[][] ranges = new int[CMemory.length(address, n, "ranges")][3];
    for (int i = 0; i < n; i++) {
      long start = address + 3L * Integer.BYTES * i;
      Arrays.setAll(ranges[i], j -> CMemory.getInt(start + (long) Integer.BYTES * j));
    }
    return ranges;
  }
}
