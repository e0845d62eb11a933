package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.Slots;
import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Both sides of every threshold in {@link AlgorithmSelection}, read from its table. */
final class Thresholds {

  private Thresholds() {}

  /** The kind whose rules choose for this one. */
  static CollectiveKind kindWithRules(CollectiveKind kind) {
    return kind == CollectiveKind.NEIGHBOUR_EXCHANGE ? CollectiveKind.BARRIER : kind.ruledBy();
  }

  static IntStream teamSizes() {
    return Stream.of(CollectiveKind.values())
        .flatMapToInt(Thresholds::teamSizes)
        .distinct()
        .sorted();
  }

  static List<CollectiveKind> kindsThatChangeAt(int size) {
    return Stream.of(CollectiveKind.values())
        .filter(k -> teamSizes(k).anyMatch(n -> n == size))
        .toList();
  }

  /** The longest blocks or vectors, in bytes, that are on the short side of a threshold. */
  static IntStream counts(CollectiveKind kind, int size) {
    int blocks =
        kindWithRules(kind) == CollectiveKind.ALLGATHER || kind == CollectiveKind.REDUCE_SCATTER
            ? size
            : 1;
    return AlgorithmSelection.rules(kindWithRules(kind)).stream()
        .mapToLong(
            rule -> rule.algorithm() == Algorithm.SLOTTED ? Slots.MAX_BLOCK_BYTES : rule.maxBytes())
        .filter(bytes -> bytes != Long.MAX_VALUE)
        .mapToInt(bytes -> (int) (bytes / blocks))
        .distinct();
  }

  /**
   * One pod, two uneven runs of ranks, and three pods that interleave. A pod for each rank selects
   * the same algorithms as one pod does, so it is left out.
   */
  static List<int[]> layouts(int size) {
    return Stream.of(
            new int[size],
            IntStream.range(0, size).map(rank -> rank <= size / 3 ? 0 : 1).toArray(),
            IntStream.range(0, size).map(rank -> rank % 3).toArray())
        .filter(pods -> IntStream.of(pods).distinct().count() < size)
        .toList();
  }

  /** Three are the fewest that have two levels. */
  private static IntStream teamSizes(CollectiveKind kind) {
    return AlgorithmSelection.rules(kindWithRules(kind)).stream()
        .mapToInt(rule -> Math.max(3, rule.minRanks()))
        .flatMap(ranks -> IntStream.of(ranks - 1, ranks));
  }
}
