package dev.rankwire.runtime.collective;

import java.util.Locale;

/** The ways to run a collective. {@link Selection} says which serve each {@link Kind}. */
enum Algorithm {
  TWO_LEVEL,
  DISSEMINATION,
  BINOMIAL,
  LINEAR,
  PAIRWISE,
  RING,
  CHAIN,
  BRUCK,
  RECURSIVE_DOUBLING,
  HALVING_DOUBLING,
  SCATTER_ALLGATHER,
  REDUCE_THEN_SCATTER,
  SLOTTED;

  /** The name in settings and messages. */
  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
