package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.topology.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The parts of an array of several dimensions that subarray and darray datatypes select. */
public final class ArrayTypes {
  // The standard's distributions, with the values that the public API gives them.
  public static final int DISTRIBUTE_BLOCK = 0;
  public static final int DISTRIBUTE_CYCLIC = 1;
  public static final int DISTRIBUTE_NONE = 2;
  public static final int DISTRIBUTE_DFLT_DARG = -1;

  private ArrayTypes() {}

  public static List<Axis> subarray(long[] sizes, long[] subsizes, long[] starts) {
    List<Axis> axes = new ArrayList<>();
    for (int i = 0; i < sizes.length; i++) {
      axes.add(Axis.range(sizes[i], starts[i], subsizes[i]));
    }
    return axes;
  }

  /** What {@code rank} gets, in a row-major {@code grid} of {@code size} ranks. */
  public static List<Axis> darray(
      int size, int rank, long[] sizes, int[] distributions, int[] blockLengths, int[] grid) {
    Grid processes = new Grid(grid, new boolean[grid.length]);
    if (processes.size() != size) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "the grid " + Arrays.toString(grid) + " does not have " + size + " ranks");
    }
    int[] position = processes.coordinatesOf(rank);
    List<Axis> axes = new ArrayList<>();
    for (int i = 0; i < sizes.length; i++) {
      long block = blockLength(sizes[i], distributions[i], blockLengths[i], grid[i]);
      axes.add(Axis.blockCyclic(sizes[i], block, grid[i], position[i]));
    }
    return axes;
  }

  private static long blockLength(long length, int distribution, int given, int ranks) {
    boolean byDefault = given == DISTRIBUTE_DFLT_DARG;
    if (distribution == DISTRIBUTE_CYCLIC) {
      return byDefault ? 1 : given;
    } else if (distribution == DISTRIBUTE_NONE && ranks == 1) {
      return length;
    } else if (distribution == DISTRIBUTE_BLOCK && (byDefault || (long) given * ranks >= length)) {
      return byDefault ? Math.ceilDiv(length, ranks) : given;
    }
    throw new MpiFailure(
        ErrorClass.ARG,
        "distribution %d with block length %d cannot spread %d indices over %d ranks"
            .formatted(distribution, given, length, ranks));
  }
}
