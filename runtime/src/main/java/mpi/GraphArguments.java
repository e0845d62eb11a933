package mpi;

import static mpi.Errhandler.present;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.DistributedGraph;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the descriptions of graph topologies. */
final class GraphArguments {
  private GraphArguments() {}

  static GraphParms checked(int[] index, int[] edges) {
    int edgeCount = 0;
    for (int end : present(index, "the array of indices")) {
      if (end < edgeCount) {
        throw new MpiFailure(ErrorClass.ARG, "the index of a graph must not be negative or fall");
      }
      edgeCount = end;
    }
    return new GraphParms(index.clone(), ranks(edges, edgeCount, index.length, "edges"));
  }

  static DistGraphNeighbors adjacent(
      int size,
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights) {
    int in = present(sources, "the array of sources").length;
    int out = present(destinations, "the array of destinations").length;
    return new DistGraphNeighbors(
        ranks(sources, in, size, "sources"),
        weights(sourceWeights, in),
        ranks(destinations, out, size, "destinations"),
        weights(destinationWeights, out),
        sourceWeights != null || destinationWeights != null);
  }

  /** Tells both ends of each edge about it. Collective. */
  static DistGraphNeighbors distribute(
      Intracomm comm, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
    int[] from =
        ranks(sources, present(sources, "the array of sources").length, comm.getSize(), "sources");
    long total = Arrays.stream(nonNegative(degrees, from.length, "degrees")).asLongStream().sum();
    int[] to =
        ranks(
            destinations, Math.clamp(total, 0, Integer.MAX_VALUE), comm.getSize(), "destinations");
    DistributedGraph.Adjacency mine =
        DistributedGraph.distribute(
            comm.membership(),
            exchange -> comm.state().complete(exchange.start()),
            from,
            degrees,
            to,
            weights(weights, to.length));
    return new DistGraphNeighbors(
        mine.sources(),
        mine.sourceWeights(),
        mine.destinations(),
        mine.destinationWeights(),
        weights != null);
  }

  private static int[] ranks(int[] array, int count, int size, String what) {
    int[] ranks = Arrays.copyOf(BlockViews.entries(array, count, what), count);
    for (int rank : ranks) {
      Comm.checkRank(ErrorClass.RANK, rank, size);
    }
    return ranks;
  }

  private static int[] weights(int @Nullable [] weights, int count) {
    return weights == null
        ? IntStream.generate(() -> 1).limit(count).toArray()
        : nonNegative(weights, count, "weights");
  }

  private static int[] nonNegative(int[] array, int count, String what) {
    int[] values = Arrays.copyOf(BlockViews.entries(array, count, what), count);
    if (Arrays.stream(values).anyMatch(value -> value < 0)) {
      throw new MpiFailure(ErrorClass.ARG, "one of the " + what + " is negative");
    }
    return values;
  }
}
