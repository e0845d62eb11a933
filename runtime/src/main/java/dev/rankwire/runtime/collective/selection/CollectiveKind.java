package dev.rankwire.runtime.collective.selection;

import java.util.Locale;

/** The collectives. The w forms count as v forms, and both reduce-scatters as one. */
public enum CollectiveKind {
  BARRIER,
  BROADCAST,
  REDUCE,
  ALLREDUCE,
  SCAN,
  EXSCAN,
  REDUCE_SCATTER,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  NEIGHBOUR_EXCHANGE;

  public boolean hasRoot() {
    return switch (this) {
      case BROADCAST, REDUCE, GATHER, GATHERV, SCATTER, SCATTERV -> true;
      default -> false;
    };
  }

  /** The kind whose rules choose this one's algorithm. */
  public CollectiveKind ruledBy() {
    return this == EXSCAN ? SCAN : this == ALLGATHERV ? ALLGATHER : this;
  }

  /** The name in settings and messages. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
