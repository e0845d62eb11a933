package dev.rankwire.mpj;

import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.CartParms;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.Intracomm;
import mpi.MPIException;
import mpi.ShiftParms;
import org.jspecify.annotations.Nullable;

/**
 * Grids and graphs. As in MPJ Express, ranks keep their order, and one that is left out gets null.
 */
public final class Topologies {
  private Topologies() {}

  public static @Nullable Communicator grid(Communicator old, int[] dims, boolean[] periods) {
    return ifMember(old.intra().createCart(dims, periods, false));
  }

  public static @Nullable Communicator graph(Communicator old, int[] index, int[] edges) {
    return ifMember(old.intra().createGraph(index, edges, false));
  }

  public static void chooseDims(int ranks, int[] dims) {
    try {
      CartComm.createDims(ranks, dims);
    } catch (MPIException beforeInit) {
      throw Errors.of(beforeInit);
    }
  }

  public static int[] dims(Communicator grid) {
    CartParms shape = asGrid(grid).getTopo();
    return IntStream.range(0, shape.getDimCount()).map(shape::getDim).toArray();
  }

  public static boolean[] periods(Communicator grid) {
    CartParms shape = asGrid(grid).getTopo();
    boolean[] periods = new boolean[shape.getDimCount()];
    for (int i = 0; i < periods.length; i++) {
      periods[i] = shape.getPeriod(i);
    }
    return periods;
  }

  /** Coordinates wrap around in every dimension, periodic or not. */
  public static int rankAt(Communicator grid, int[] coords) {
    int[] dims = dims(grid);
    int[] wrapped = new int[Math.min(dims.length, coords.length)];
    Arrays.setAll(wrapped, i -> Math.floorMod(coords[i], dims[i]));
    return asGrid(grid).getRank(wrapped);
  }

  public static int[] coords(Communicator grid, int rank) {
    return asGrid(grid).getCoords(rank);
  }

  /** The source and the destination, which are {@link Numbers#UNDEFINED} beyond an edge. */
  public static int[] shift(Communicator grid, int direction, int steps) {
    ShiftParms ends = asGrid(grid).shift(direction, steps);
    return new int[] {
      Numbers.orUndefined(ends.getRankSource()), Numbers.orUndefined(ends.getRankDest())
    };
  }

  public static Communicator subgrid(Communicator grid, boolean[] kept) {
    return new Communicator(asGrid(grid).sub(kept));
  }

  public static int map(Communicator grid, int[] dims, boolean[] periods) {
    return Numbers.orUndefined(asGrid(grid).map(dims, periods));
  }

  public static int map(Communicator graph, int[] index, int[] edges) {
    return Numbers.orUndefined(asGraph(graph).map(index, edges));
  }

  public static int[] index(Communicator graph) {
    GraphParms shape = asGraph(graph).getDims();
    return IntStream.range(0, shape.getIndexCount()).map(shape::getIndex).toArray();
  }

  public static int[] edges(Communicator graph) {
    GraphParms shape = asGraph(graph).getDims();
    return IntStream.range(0, shape.getEdgeCount()).map(shape::getEdge).toArray();
  }

  public static int[] neighbours(Communicator graph, int rank) {
    return asGraph(graph).getNeighbors(rank);
  }

  private static @Nullable Communicator ifMember(Intracomm comm) {
    return comm.isNull() ? null : new Communicator(comm);
  }

  private static CartComm asGrid(Communicator grid) {
    return (CartComm) grid.comm();
  }

  private static GraphComm asGraph(Communicator graph) {
    return (GraphComm) graph.comm();
  }
}
