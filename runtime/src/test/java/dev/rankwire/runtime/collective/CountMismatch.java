package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.neighbour.Neighbourhood;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A collective at root 0 in which one rank, {@code oddRank}, gives another count of bytes than the
 * rest. Every byte that is sent is {@code value}, and so is every byte of a right result.
 */
record CountMismatch(
    CollectiveKind kind, int size, int usual, int oddRank, int unusual, byte value) {
  private static final Reduction MAX = Reduction.of(Operator.MAX, Operand.BYTE);

  /** Whether a rank's result depends on a count that differs from its own. */
  boolean mustFail(int rank) {
    return switch (kind) {
      case BROADCAST, SCATTER -> rank != 0 && (rank == oddRank || oddRank == 0);
      case SCATTERV -> rank == oddRank;
      case REDUCE, GATHER, GATHERV -> rank == 0;
      case SCAN, EXSCAN -> rank > 0 && rank >= oddRank;
      case NEIGHBOUR_EXCHANGE -> rank == oddRank || rank == (oddRank + 1) % size;
      default -> true;
    };
  }

  /** A rank's call, and the arrays that it must fill if it succeeds. */
  final class Call {
    final Schedule schedule;

    private final List<byte[]> results = new ArrayList<>();

    Call(Collectives c, int rank) {
      int count = rank == oddRank ? unusual : usual;
      boolean root = rank == 0;
      schedule =
          switch (kind) {
            case BARRIER -> throw new IllegalArgumentException("a barrier has no count");
            case BROADCAST -> c.broadcast(root ? input(count) : output(count), 0);
            case REDUCE -> c.reduce(input(count), root ? output(count) : null, MAX, 0);
            case ALLREDUCE -> c.allreduce(input(count), output(count), MAX);
            case SCAN -> c.scan(input(count), output(count), MAX);
            case EXSCAN -> c.exscan(input(count), root ? null : output(count), MAX);
            case REDUCE_SCATTER -> c.reduceScatterBlock(input(size * count), output(count), MAX);
            case GATHER -> c.gather(input(count), root ? output(size * count) : null, 0);
            case SCATTER -> c.scatter(root ? input(size * count) : null, output(count), 0);
            case ALLGATHER -> c.allgather(input(count), output(size * count));
            case ALLTOALL -> c.alltoall(input(size * count), output(size * count));
            case GATHERV -> c.gatherv(input(count), root ? outputs(size, usual) : null, 0);
            case SCATTERV -> c.scatterv(root ? inputs(size, usual) : null, output(count), 0);
            case ALLGATHERV -> c.allgatherv(input(count), outputs(size, count));
            case ALLTOALLV -> c.alltoallv(inputs(size, count), outputs(size, count));
            case NEIGHBOUR_EXCHANGE -> {
              int[] before = {(rank + size - 1) % size};
              Neighbourhood ring = new Neighbourhood(before, new int[] {(rank + 1) % size}, false);
              yield c.neighbourExchange(ring, inputs(1, count), outputs(1, count));
            }
          };
    }

    boolean hasRightResult() {
      return results.stream().allMatch(result -> Arrays.equals(result, filled(result.length)));
    }

    private Region output(int bytes) {
      results.add(new byte[bytes]);
      return Region.of(results.getLast());
    }

    private Region[] outputs(int blocks, int bytes) {
      return IntStream.range(0, blocks).mapToObj(_ -> output(bytes)).toArray(Region[]::new);
    }
  }

  private Region input(int bytes) {
    return Region.of(filled(bytes));
  }

  private Region[] inputs(int blocks, int bytes) {
    Region[] regions = new Region[blocks];
    Arrays.fill(regions, input(bytes));
    return regions;
  }

  private byte[] filled(int bytes) {
    byte[] array = new byte[bytes];
    Arrays.fill(array, value);
    return array;
  }
}
