package dev.rankwire.runtime.collective.selection;

import dev.rankwire.runtime.registry.Counter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The ways to run a collective. {@link AlgorithmSelection} says which serve each {@link
 * CollectiveKind}.
 */
public enum Algorithm {
  TWO_LEVEL(Counter.COLLECTIVES_BY_TWO_LEVEL),
  DISSEMINATION(Counter.COLLECTIVES_BY_DISSEMINATION),
  BINOMIAL(Counter.COLLECTIVES_BY_BINOMIAL),
  LINEAR(Counter.COLLECTIVES_BY_LINEAR),
  PAIRWISE(Counter.COLLECTIVES_BY_PAIRWISE),
  RING(Counter.COLLECTIVES_BY_RING),
  CHAIN(Counter.COLLECTIVES_BY_CHAIN),
  BRUCK(Counter.COLLECTIVES_BY_BRUCK),
  RECURSIVE_DOUBLING(Counter.COLLECTIVES_BY_RECURSIVE_DOUBLING),
  HALVING_DOUBLING(Counter.COLLECTIVES_BY_HALVING_DOUBLING),
  SCATTER_ALLGATHER(Counter.COLLECTIVES_BY_SCATTER_ALLGATHER),
  REDUCE_THEN_SCATTER(Counter.COLLECTIVES_BY_REDUCE_THEN_SCATTER),
  SLOTTED(Counter.COLLECTIVES_BY_SLOTTED),
  SHARED_MEMORY(Counter.COLLECTIVES_BY_SHARED_MEMORY);

  private final Counter counter;

  Algorithm(Counter counter) {
    this.counter = counter;
  }

  /** From 1, and 0 for none. */
  @SuppressWarnings("EnumOrdinal") // Tools find the numbers by name.
  public static int numberOf(@Nullable Algorithm algorithm) {
    return algorithm == null ? 0 : algorithm.ordinal() + 1;
  }

  public Counter counter() {
    return counter;
  }

  /** The name in settings and messages. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
