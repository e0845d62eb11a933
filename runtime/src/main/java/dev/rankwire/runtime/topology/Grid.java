package dev.rankwire.runtime.topology;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;

/** An immutable Cartesian grid whose ranks are numbered with the last dimension varying fastest. */
public final class Grid {
  private final int[] dims;
  private final boolean[] periods;
  private final int size;

  public Grid(int[] dims, boolean[] periods) {
    if (dims == null || periods == null || periods.length < dims.length) {
      throw new MpiFailure(ErrorClass.ARG, "a grid needs dimensions, and a period for each");
    }
    long product = 1;
    for (int dim : dims) {
      product *= dim;
      if (dim < 1 || product > Integer.MAX_VALUE) {
        throw new MpiFailure(
            ErrorClass.DIMS, Arrays.toString(dims) + " are not the dimensions of a grid of ranks");
      }
    }
    this.dims = dims.clone();
    this.periods = Arrays.copyOf(periods, dims.length);
    this.size = (int) product;
  }

  public int size() {
    return size;
  }

  public int[] dims() {
    return dims.clone();
  }

  public boolean[] periods() {
    return periods.clone();
  }

  public int[] coordinatesOf(int rank) {
    if (rank < 0 || rank >= size) {
      throw new MpiFailure(ErrorClass.RANK, "there is no rank " + rank + " in a grid of " + size);
    }
    int[] coordinates = new int[dims.length];
    int rest = rank;
    for (int i = dims.length - 1; i >= 0; i--) {
      coordinates[i] = rest % dims[i];
      rest /= dims[i];
    }
    return coordinates;
  }

  /** Coordinates wrap around in periodic dimensions. */
  public int rankAt(int[] coordinates) {
    checkOnePerDimension(coordinates == null ? -1 : coordinates.length);
    int rank = 0;
    for (int i = 0; i < dims.length; i++) {
      if (!contains(i, coordinates[i])) {
        throw new MpiFailure(
            ErrorClass.ARG,
            Arrays.toString(coordinates) + " is outside the grid " + Arrays.toString(dims));
      }
      rank = rank * dims[i] + Math.floorMod(coordinates[i], dims[i]);
    }
    return rank;
  }

  /** The rank so many steps along one dimension, or {@code procNull} beyond an edge. */
  public int neighbor(int rank, int dimension, long steps, int procNull) {
    if (dimension < 0 || dimension >= dims.length) {
      throw new MpiFailure(
          ErrorClass.DIMS, "there is no dimension " + dimension + " among " + dims.length);
    }
    int[] coordinates = coordinatesOf(rank);
    long moved = coordinates[dimension] + steps;
    coordinates[dimension] = Math.floorMod(moved, dims[dimension]);
    return contains(dimension, moved) ? rankAt(coordinates) : procNull;
  }

  /** For each dimension, the rank one step back and then the one a step ahead. */
  public int[] neighbors(int rank, int procNull) {
    int[] neighbors = new int[2 * dims.length];
    Arrays.setAll(neighbors, i -> neighbor(rank, i / 2, i % 2 == 0 ? -1 : 1, procNull));
    return neighbors;
  }

  /** The grid of only the {@code kept} dimensions. */
  public Grid subgrid(boolean[] kept) {
    checkOnePerDimension(kept == null ? -1 : kept.length);
    int[] keptDims = new int[dims.length];
    boolean[] keptPeriods = new boolean[dims.length];
    int count = 0;
    for (int i = 0; i < dims.length; i++) {
      if (kept[i]) {
        keptDims[count] = dims[i];
        keptPeriods[count++] = periods[i];
      }
    }
    return new Grid(Arrays.copyOf(keptDims, count), keptPeriods);
  }

  /** The lowest rank that differs from {@code rank} only in the {@code kept} dimensions. */
  public int firstRankOfSubgrid(int rank, boolean[] kept) {
    int[] coordinates = coordinatesOf(rank);
    Arrays.setAll(coordinates, i -> kept[i] ? 0 : coordinates[i]);
    return rankAt(coordinates);
  }

  private boolean contains(int dimension, long coordinate) {
    return periods[dimension] || (coordinate >= 0 && coordinate < dims[dimension]);
  }

  private void checkOnePerDimension(int entries) {
    if (entries < dims.length) {
      throw new MpiFailure(
          ErrorClass.ARG, "the array needs an entry for each of " + dims.length + " dimensions");
    }
  }
}
