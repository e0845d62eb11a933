package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drives the decision function through random histories: caches that lag, writes that are lost,
 * operators that die between two requests, and everything that can happen to a pod, a node or a
 * Workload. Half the jobs restart in place, and a quarter are elastic.
 */
class SimulationTest {
  private static final int HISTORIES = Integer.getInteger("rankwire.simulation.seeds", 10_000);

  /** In batches, so that the time-out finds a hang and not a busy machine. */
  private static final int BATCH = 2000;

  static LongStream firstSeeds() {
    return LongStream.range(0, Math.ceilDiv(HISTORIES, BATCH)).map(batch -> batch * BATCH);
  }

  @ParameterizedTest
  @MethodSource("firstSeeds")
  void everyHistoryKeepsTheInvariantsAndEnds(long first) {
    Set<String> reasons = new TreeSet<>();
    for (long seed = first; seed < first + BATCH; seed++) {
      try {
        reasons.addAll(new SimulatedHistory(seed).play());
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("history with seed " + seed, e);
      }
    }
    assertThat(reasons)
        .contains(
            "RanksSucceeded",
            "RankFailed",
            "PodDeleted",
            "NodeLost",
            "Suspended",
            "Rerun",
            "PodsGivenBack",
            "Queued",
            "Evicted",
            "Deactivated",
            "RestartingInPlace",
            "Shrinking",
            "Growing",
            "AwaitingContainers",
            "StopUnconfirmed");
  }
}
