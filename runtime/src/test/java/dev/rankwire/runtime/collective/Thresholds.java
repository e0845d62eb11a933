package dev.rankwire.runtime.collective;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Both sides of every threshold in {@link Selection}, read from its table. */
final class Thresholds {
  /** The longest block that {@link SlottedBlocks} puts in a slot. */
  private static final int SLOT_BYTES = 128;

  private Thresholds() {}

  /** The kind whose rules choose for this one. */
  static Kind governing(Kind kind) {
    return switch (kind) {
      case EXSCAN -> Kind.SCAN;
      case ALLGATHERV -> Kind.ALLGATHER;
      case NEIGHBOUR_EXCHANGE -> Kind.BARRIER;
      default -> kind;
    };
  }

  static IntStream teamSizes() {
    return Stream.of(Kind.values()).flatMapToInt(Thresholds::teamSizes).distinct().sorted();
  }

  static List<Kind> kindsThatChangeAt(int size) {
    return Stream.of(Kind.values()).filter(k -> teamSizes(k).anyMatch(n -> n == size)).toList();
  }

  /** The longest blocks or vectors, in bytes, that are on the short side of a threshold. */
  static IntStream counts(Kind kind, int size) {
    int blocks = governing(kind) == Kind.ALLGATHER || kind == Kind.REDUCE_SCATTER ? size : 1;
    return Selection.rules(governing(kind)).stream()
        .mapToLong(rule -> rule.algorithm() == Algorithm.SLOTTED ? SLOT_BYTES : rule.maxBytes())
        .filter(bytes -> bytes != Long.MAX_VALUE)
        .mapToInt(bytes -> (int) (bytes / blocks))
        .distinct();
  }

  /** One pod, two uneven runs of ranks, and three pods that interleave. */
  static List<int[]> layouts(int size) {
    return List.of(
        new int[size],
        IntStream.range(0, size).map(rank -> rank <= size / 3 ? 0 : 1).toArray(),
        IntStream.range(0, size).map(rank -> rank % 3).toArray());
  }

  /** Three are the fewest that have two levels. */
  private static IntStream teamSizes(Kind kind) {
    return Selection.rules(governing(kind)).stream()
        .mapToInt(rule -> Math.max(3, rule.minRanks()))
        .flatMap(ranks -> IntStream.of(ranks - 1, ranks));
  }
}
