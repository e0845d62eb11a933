package dev.rankwire.cli.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can be measured: a trial, the sizes that it has, and the unit of its result. */
enum Benchmark {
  LATENCY(Unit.TIME, Sizes.ANY, PairTrials::pingPong, "half a round trip, first rank to last"),
  BANDWIDTH(Unit.BANDWIDTH, Sizes.ANY, PairTrials::stream, "a stream from the first to the last"),
  BIBANDWIDTH(Unit.BANDWIDTH, Sizes.ANY, PairTrials::twoWayStream, "the same, both ways at once"),
  MESSAGE_RATE(Unit.RATE, Sizes.ANY, PairTrials::manyStreams, "half the ranks stream to the rest"),
  BARRIER(Unit.TIME, Sizes.NONE, CollectiveTrials::barrier, "one call"),
  BCAST(Unit.TIME, Sizes.ANY, CollectiveTrials::broadcast, "one call; the root rotates"),
  REDUCE(Unit.TIME, Sizes.DOUBLES, CollectiveTrials::reduce, "a sum of doubles; the root rotates"),
  ALLREDUCE(Unit.TIME, Sizes.DOUBLES, CollectiveTrials::allReduce, "a sum of doubles"),
  GATHER(Unit.TIME, Sizes.BLOCKS, CollectiveTrials::gather, "a block a rank; the root rotates"),
  SCATTER(Unit.TIME, Sizes.BLOCKS, CollectiveTrials::scatter, "a block a rank; the root rotates"),
  ALLGATHER(Unit.TIME, Sizes.BLOCKS, CollectiveTrials::allGather, "a block a rank"),
  ALLTOALL(Unit.TIME, Sizes.BLOCKS, CollectiveTrials::allToAll, "a block a pair of ranks"),
  OVERLAP(Unit.SHARE, Sizes.DOUBLES, OverlapTrial::new, "how much of an iAllReduce work hides"),
  PUT(Unit.TIME, Sizes.ANY, WindowTrial::put, "a put and a flush, first rank to last"),
  GET(Unit.TIME, Sizes.ANY, WindowTrial::get, "a get and a flush"),
  FETCH_AND_OP(Unit.TIME, Sizes.LONG, WindowTrial::fetchAndOp, "an atomic addition and a flush");

  /** Which of the sizes that were asked for make sense. */
  private enum Sizes {
    ANY,
    DOUBLES,
    BLOCKS,
    NONE,
    LONG
  }

  /** The most that a rank's blocks for all ranks may take together. */
  private static final long MAX_BLOCKS_BYTES = 256 << 20;

  private final Unit unit;
  private final Sizes sizes;

  @SuppressWarnings("ImmutableEnumChecker") // A reference to a static method has no state.
  private final Function<Stage, Trial> trials;

  private final String description;

  Benchmark(Unit unit, Sizes sizes, Function<Stage, Trial> trials, String description) {
    this.unit = unit;
    this.sizes = sizes;
    this.trials = trials;
    this.description = description;
  }

  static Benchmark named(String word) {
    for (Benchmark benchmark : values()) {
      if (benchmark.label().equals(word)) {
        return benchmark;
      }
    }
    throw new IllegalArgumentException(
        "there is no " + (word.startsWith("-") ? "option" : "benchmark") + " \"" + word + "\"");
  }

  static String catalogue() {
    return Stream.of(values())
        .map(each -> "  %-18s %s%n".formatted(each.label(), each.title()))
        .collect(Collectors.joining());
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String title() {
    return description + " (" + unit.symbol() + ")";
  }

  Unit unit() {
    return unit;
  }

  List<Integer> sizesAmong(List<Integer> asked, int ranks) {
    return switch (sizes) {
      case ANY -> asked;
      case DOUBLES -> asked.stream().filter(bytes -> bytes % Double.BYTES == 0).toList();
      case BLOCKS -> asked.stream().filter(bytes -> bytes <= MAX_BLOCKS_BYTES / ranks).toList();
      case NONE -> List.of(0);
      case LONG -> List.of(Long.BYTES);
    };
  }

  Trial trialOn(Stage stage) {
    return trials.apply(stage);
  }
}
