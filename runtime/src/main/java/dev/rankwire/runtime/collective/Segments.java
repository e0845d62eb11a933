package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.collective.selection.Algorithm;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.collective.shared.Series;
import dev.rankwire.runtime.collective.shared.SharedCollective;
import dev.rankwire.runtime.rank.Rank;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One communicator's {@link Series}: one for each kind of collective that can use a segment. */
@SuppressWarnings("EnumOrdinal") // Plain tables, because every collective starts here.
final class Segments {
  private final Rank rank;
  private final SchedulePool pool;
  private final @Nullable Series[] byKind = new Series[CollectiveKind.values().length];

  /** For each kind, the most bytes for which the whole collective is one step in its segment. */
  private final long[] maxWholeBytes = new long[byKind.length];

  Segments(Rank rank, SchedulePool pool) {
    this.rank = rank;
    this.pool = pool;
    Arrays.fill(maxWholeBytes, -1);
  }

  /** Whether the call that has just started must make its series' segment. */
  static boolean isSetupDue(Series series, CollectiveKind kind, AlgorithmSelection selection) {
    CollectiveKind ruled = kind.ruledBy();
    return series.awaitsSetup()
        && (series.isLong() || selection.forced(ruled) == Algorithm.SHARED_MEMORY)
        && selection.maxSharedBytes(ruled, series.team()) >= 0;
  }

  /** That of the calls that are not persistent, or null if they can never use a segment. */
  @Nullable Series seriesOf(CollectiveKind kind) {
    if (byKind[kind.ordinal()] == null) {
      byKind[kind.ordinal()] = newSeries(kind, Tags.wakeUpOf(kind));
      readSelection();
    }
    return byKind[kind.ordinal()];
  }

  @Nullable Series newSeries(CollectiveKind kind, int wakeUpTag) {
    // RANKWIRE_CHECK compares the sizes of messages.
    if (pool.communicator().local() != null || pool.selection().isChecking()) {
      return null;
    }
    Team all = pool.planner().peers();
    Team pod = all.inPod();
    boolean hasStageInPod =
        switch (kind) {
          case BARRIER, BROADCAST, REDUCE, ALLREDUCE, ALLGATHER, ALLGATHERV -> true;
          case ALLTOALL, ALLTOALLV -> pod == all;
          default -> false;
        };
    return hasStageInPod && pod != null && Series.fits(pod)
        ? new Series(rank, pod, kind, wakeUpTag)
        : null;
  }

  /** The segment in which a whole collective could run now, or null. */
  @Nullable SharedCollective idle(CollectiveKind kind, long bytes) {
    Series series = byKind[kind.ordinal()];
    return series == null || bytes > maxWholeBytes[kind.ordinal()] ? null : series.sharedIfIdle();
  }

  /** Counts a call that runs in an {@link #idle} segment. */
  void countStart(CollectiveKind kind) {
    Series series = byKind[kind.ordinal()];
    if (series != null) {
      series.start();
    }
  }

  /** After the forced algorithms have changed. */
  void readSelection() {
    for (CollectiveKind kind : CollectiveKind.values()) {
      Series series = byKind[kind.ordinal()];
      if (series != null && series.team() == pool.planner().peers()) {
        maxWholeBytes[kind.ordinal()] = pool.selection().maxSharedBytes(kind, series.team());
      }
    }
  }

  void close() {
    for (Series series : byKind) {
      if (series != null) {
        series.close();
      }
    }
  }
}
