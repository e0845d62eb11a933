package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_CART;
import static dev.rankwire.capi.Abi.MPI_DIST_GRAPH;
import static dev.rankwire.capi.Abi.MPI_GRAPH;
import static dev.rankwire.capi.Abi.MPI_UNDEFINED;
import static dev.rankwire.capi.Abi.MPI_UNWEIGHTED;
import static dev.rankwire.capi.Abi.MPI_WEIGHTS_EMPTY;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.GraphComm;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/** The arguments and results of the calls on topologies. */
final class Topologies {
  private Topologies() {}

  static CartComm cart(int handle) {
    if (Comms.HANDLES.get(handle) instanceof CartComm comm) {
      return comm;
    }
    throw new MpiFailure(ErrorClass.TOPOLOGY, "the communicator has no Cartesian topology");
  }

  static GraphComm graph(int handle) {
    if (Comms.HANDLES.get(handle) instanceof GraphComm comm) {
      return comm;
    }
    throw new MpiFailure(ErrorClass.TOPOLOGY, "the communicator has no graph topology");
  }

  static int toC(int kind) {
    return switch (kind) {
      case MPI.CART -> MPI_CART;
      case MPI.GRAPH -> MPI_GRAPH;
      case MPI.DIST_GRAPH -> MPI_DIST_GRAPH;
      default -> MPI_UNDEFINED;
    };
  }

  static int dimensions(int count) {
    if (count < 0) {
      throw new MpiFailure(ErrorClass.DIMS, "a grid cannot have " + count + " dimensions");
    }
    return count;
  }

  /** How many edges a graph's index tells of. The runtime refuses an index that is negative. */
  static int edges(int[] index) {
    return index.length == 0 ? 0 : Math.max(0, index[index.length - 1]);
  }

  /** As {@link #edges}, for degrees. */
  static long sum(int[] degrees) {
    return Math.max(0, Arrays.stream(degrees).asLongStream().sum());
  }

  static int[] array(int length, IntUnaryOperator element) {
    return IntStream.range(0, length).map(element).toArray();
  }

  /** Null for a graph without weights. */
  static int @Nullable [] weights(long address, int count) {
    if (address == MPI_UNWEIGHTED) {
      return null;
    }
    return array(length(address, count), i -> CMemory.getInt(address + (long) Integer.BYTES * i));
  }

  static void putWeights(long address, int count, IntUnaryOperator weight) {
    if (address != MPI_UNWEIGHTED) {
      for (int i = 0; i < length(address, count); i++) {
        CMemory.putInt(address + (long) Integer.BYTES * i, weight.applyAsInt(i));
      }
    }
  }

  private static int length(long weights, int count) {
    return CMemory.length(weights == MPI_WEIGHTS_EMPTY ? 0 : weights, count, "weights");
  }
}
