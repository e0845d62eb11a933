package dev.rankwire.runtime.collective.selection;

import static dev.rankwire.runtime.collective.selection.Algorithm.BINOMIAL;
import static dev.rankwire.runtime.collective.selection.Algorithm.BRUCK;
import static dev.rankwire.runtime.collective.selection.Algorithm.CHAIN;
import static dev.rankwire.runtime.collective.selection.Algorithm.DISSEMINATION;
import static dev.rankwire.runtime.collective.selection.Algorithm.HALVING_DOUBLING;
import static dev.rankwire.runtime.collective.selection.Algorithm.LINEAR;
import static dev.rankwire.runtime.collective.selection.Algorithm.PAIRWISE;
import static dev.rankwire.runtime.collective.selection.Algorithm.RECURSIVE_DOUBLING;
import static dev.rankwire.runtime.collective.selection.Algorithm.REDUCE_THEN_SCATTER;
import static dev.rankwire.runtime.collective.selection.Algorithm.RING;
import static dev.rankwire.runtime.collective.selection.Algorithm.SCATTER_ALLGATHER;
import static dev.rankwire.runtime.collective.selection.Algorithm.SHARED_MEMORY;
import static dev.rankwire.runtime.collective.selection.Algorithm.SLOTTED;
import static dev.rankwire.runtime.collective.selection.Algorithm.TWO_LEVEL;

import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table that chooses algorithms. A team is the ranks that run one algorithm together. The table
 * reads only values that are the same on all of them, so all choose the same.
 */
public final class AlgorithmSelection {
  private static final long KIB = 1024;
  private static final long ANY = Long.MAX_VALUE;

  /** An algorithm, and the smallest team and longest message for which it is preferred. */
  public record Rule(Algorithm algorithm, int minRanks, long maxBytes) {}

  private static final Map<CollectiveKind, List<Rule>> TABLE = table();

  private final Map<CollectiveKind, Algorithm> forced = new EnumMap<>(CollectiveKind.class);
  private final boolean checking;
  private int revision;

  public AlgorithmSelection(Registry registry) {
    this(registry.text(Setting.COLLECTIVE_ALGORITHMS), registry.flag(Setting.CHECK));
  }

  /**
   * Takes the value of {@link Setting#COLLECTIVE_ALGORITHMS}.
   *
   * @throws MpiFailure if it names an unknown collective or algorithm
   */
  public AlgorithmSelection(String setting, boolean checking) {
    this.checking = checking;
    if (!setting.isEmpty()) {
      for (String choice : setting.split(",", -1)) {
        force(choice.strip());
      }
    }
  }

  /**
   * The first rule that fits wins. Bytes are those of the whole vector for broadcasts and
   * reductions, of the whole result for allgathers, and otherwise of one block.
   */
  public static List<Rule> rules(CollectiveKind kind) {
    return TABLE.getOrDefault(kind, List.of());
  }

  private static List<Rule> define(CollectiveKind kind) {
    return switch (kind) {
      case BARRIER ->
          List.of(
              new Rule(SHARED_MEMORY, 1, ANY),
              new Rule(TWO_LEVEL, 1, ANY),
              new Rule(DISSEMINATION, 5, ANY),
              new Rule(LINEAR, 1, ANY));
      case BROADCAST ->
          List.of(
              new Rule(SHARED_MEMORY, 3, ANY),
              new Rule(SHARED_MEMORY, 1, 2 * KIB),
              new Rule(TWO_LEVEL, 1, ANY),
              new Rule(BINOMIAL, 1, 128 * KIB),
              new Rule(SCATTER_ALLGATHER, 5, ANY),
              new Rule(BINOMIAL, 1, ANY));
      case REDUCE ->
          List.of(
              new Rule(SHARED_MEMORY, 3, ANY),
              new Rule(SHARED_MEMORY, 1, 2 * KIB),
              new Rule(TWO_LEVEL, 1, ANY),
              new Rule(BINOMIAL, 1, 16 * KIB),
              new Rule(BINOMIAL, 5, 128 * KIB),
              new Rule(RING, 3, ANY),
              new Rule(BINOMIAL, 1, ANY));
      case ALLREDUCE ->
          List.of(
              new Rule(SHARED_MEMORY, 3, ANY),
              new Rule(SHARED_MEMORY, 1, 2 * KIB),
              new Rule(TWO_LEVEL, 1, ANY),
              new Rule(RECURSIVE_DOUBLING, 1, 16 * KIB),
              new Rule(HALVING_DOUBLING, 4, 512 * KIB),
              new Rule(RING, 1, ANY),
              new Rule(HALVING_DOUBLING, 1, ANY));
      case SCAN ->
          List.of(
              new Rule(TWO_LEVEL, 1, 128 * KIB),
              new Rule(RECURSIVE_DOUBLING, 1, 128 * KIB),
              new Rule(CHAIN, 1, ANY));
      case REDUCE_SCATTER ->
          List.of(
              new Rule(TWO_LEVEL, 1, 256 * KIB),
              new Rule(REDUCE_THEN_SCATTER, 5, 16 * KIB),
              new Rule(RING, 1, ANY),
              new Rule(REDUCE_THEN_SCATTER, 1, ANY));
      case GATHER, SCATTER ->
          List.of(
              new Rule(TWO_LEVEL, 1, 4 * KIB),
              new Rule(BINOMIAL, 8, 4 * KIB),
              new Rule(LINEAR, 1, ANY));
      case GATHERV, SCATTERV -> List.of(new Rule(SLOTTED, 32, ANY), new Rule(LINEAR, 1, ANY));
      case ALLGATHER ->
          List.of(
              new Rule(SHARED_MEMORY, 3, ANY),
              new Rule(SHARED_MEMORY, 1, 4 * KIB),
              new Rule(TWO_LEVEL, 1, 1024 * KIB),
              new Rule(BRUCK, 4, 64 * KIB),
              new Rule(RING, 1, ANY));
      case ALLTOALL ->
          List.of(
              new Rule(SHARED_MEMORY, 1, ANY),
              new Rule(TWO_LEVEL, 8, 256),
              new Rule(BRUCK, 16, 256),
              new Rule(LINEAR, 1, 32 * KIB),
              new Rule(PAIRWISE, 1, ANY));
      case ALLTOALLV ->
          List.of(
              new Rule(SHARED_MEMORY, 1, ANY),
              new Rule(SLOTTED, 64, ANY),
              new Rule(PAIRWISE, 32, ANY),
              new Rule(LINEAR, 1, ANY));
      // The first two use the rules of SCAN and ALLGATHER, and the last has only one algorithm.
      case EXSCAN, ALLGATHERV, NEIGHBOUR_EXCHANGE -> List.of();
    };
  }

  public boolean isChecking() {
    return checking;
  }

  public @Nullable Algorithm forced(CollectiveKind kind) {
    return forced.get(kind);
  }

  public String describeForced() {
    List<String> choices = new ArrayList<>();
    forced.forEach((kind, algorithm) -> choices.add(kind.label() + ":" + algorithm.label()));
    return String.join(",", choices);
  }

  /** Forces the algorithms that {@code other} does, and no others. */
  public void copyForcedFrom(AlgorithmSelection other) {
    forced.clear();
    forced.putAll(other.forced);
    revision++;
  }

  /** Changes whenever the choices may, so that kept plans are made again. */
  public int revision() {
    return revision;
  }

  /** One that keeps the present choices, whatever is forced later. */
  public AlgorithmSelection copy() {
    return new AlgorithmSelection(describeForced(), checking);
  }

  /** The most bytes for which a pod that has a segment uses it: -1 if it never does. */
  public long maxSharedBytes(CollectiveKind kind, Team pod) {
    Algorithm wanted = forced.get(kind);
    if (wanted != null && wanted != TWO_LEVEL) {
      return wanted == SHARED_MEMORY ? ANY : -1;
    }
    List<Rule> rules = rules(kind);
    for (int i = 0; i < rules.size(); i++) {
      if (rules.get(i).algorithm() == SHARED_MEMORY && pod.size() >= rules.get(i).minRanks()) {
        return rules.get(i).maxBytes();
      }
    }
    return -1;
  }

  /**
   * For a call on messages: the forced algorithm if it gives the right result here, and otherwise
   * the table's.
   */
  public Algorithm choose(
      CollectiveKind kind, Team team, long bytes, @Nullable Reduction reduction) {
    Algorithm wanted = forced.get(kind);
    if (wanted != null && isCorrect(kind, wanted, team, reduction)) {
      return wanted;
    }
    List<Rule> rules = rules(kind);
    for (int i = 0; i < rules.size(); i++) {
      Rule rule = rules.get(i);
      if (team.size() >= rule.minRanks()
          && bytes <= rule.maxBytes()
          && isCorrect(kind, rule.algorithm(), team, reduction)) {
        return rule.algorithm();
      }
    }
    throw new IllegalStateException("no rule for " + kind);
  }

  private boolean isCorrect(
      CollectiveKind kind, Algorithm algorithm, Team team, @Nullable Reduction reduction) {
    boolean commutative = reduction == null || reduction.isCommutative();
    // An exact sum is rounded at the end of each reduction, so it must not be split into several.
    boolean exactSum = reduction != null && reduction.isExactSum();
    return switch (algorithm) {
      case RING -> commutative && !exactSum;
      case TWO_LEVEL -> {
        boolean needsRankOrder =
            !commutative || kind == CollectiveKind.SCAN || kind == CollectiveKind.REDUCE_SCATTER;
        yield team.spansPods() && !exactSum && (!needsRankOrder || team.pods().isContiguous());
      }
      // RANKWIRE_CHECK compares the sizes of messages, which slots of one size would hide.
      case SLOTTED -> !checking;
      case SHARED_MEMORY -> false;
      default -> true;
    };
  }

  private void force(String choice) {
    List<String> known = new ArrayList<>();
    for (CollectiveKind kind : CollectiveKind.values()) {
      for (Rule rule : rules(kind)) {
        String name = kind.label() + ":" + rule.algorithm().label();
        if (name.equalsIgnoreCase(choice)) {
          forced.put(kind, rule.algorithm());
          return;
        }
        if (!known.contains(name)) {
          known.add(name);
        }
      }
    }
    throw new MpiFailure(
        ErrorClass.ARG,
        Setting.COLLECTIVE_ALGORITHMS.variable()
            + " has \""
            + choice
            + "\", but must be a comma-separated list of "
            + String.join(", ", known));
  }

  private static Map<CollectiveKind, List<Rule>> table() {
    Map<CollectiveKind, List<Rule>> table = new EnumMap<>(CollectiveKind.class);
    for (CollectiveKind kind : CollectiveKind.values()) {
      table.put(kind, define(kind));
    }
    return table;
  }
}
