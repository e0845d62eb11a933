package dev.rankwire.agent;

import static dev.rankwire.agent.SimulatedAttempt.START_UP;
import static dev.rankwire.agent.SimulatedAttempt.STEP;
import static dev.rankwire.agent.SimulatedPod.GRACE;
import static dev.rankwire.pmi.protocol.AgentContract.POD_SILENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.link.SimulatedLink;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Whole attempts under seeded orders of failure, with no socket, process or real time. */
class AttemptSimulationTest {
  private static final int SEEDS = Integer.getInteger("rankwire.simulation.seeds", 100);
  private static final Duration SHORT_RUN = Duration.ofSeconds(10);
  private static final Duration ENDLESS_RUN = Duration.ofHours(1);

  /** The time for a few messages to cross the simulated links. */
  private static final Duration SLACK = STEP.multipliedBy(20);

  private static final List<Consumer<SimulatedPod>> REPORTED_FAULTS =
      List.of(
          SimulatedPod::crashRank,
          SimulatedPod::abortRank,
          SimulatedPod::stopByServer,
          SimulatedPod::preempt);

  private static void forEachSeed(Duration runTime, Consumer<SimulatedAttempt> scenario) {
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        scenario.accept(new SimulatedAttempt(seed, runTime));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
      }
    }
  }

  private static @Nullable Failure failureOf(SimulatedPod pod) {
    return pod.agent.outcome().failure();
  }

  private static void addReportedFault(SimulatedAttempt attempt, Duration time) {
    attempt.at(
        time,
        attempt.anyPod(),
        REPORTED_FAULTS.get(attempt.random.nextInt(REPORTED_FAULTS.size())));
  }

  private static void addPartition(SimulatedAttempt attempt, Duration start, Duration length) {
    SimulatedLink link = attempt.anyLink();
    attempt.at(start, () -> link.partition(true));
    attempt.at(start.plus(length).plus(STEP), () -> link.partition(false));
  }

  private static void assertHadItsGracePeriod(SimulatedPod pod) {
    assertThat(pod.sigtermNanos).isLessThanOrEqualTo(pod.rankEndNanos);
    assertThat(pod.sigkillNanos - pod.sigtermNanos).isGreaterThanOrEqualTo(GRACE.toNanos());
  }

  @Test
  void resetsAndAShortPartitionFailNothing() {
    forEachSeed(
        SHORT_RUN,
        attempt -> {
          for (int i = 0; i < 20; i++) {
            attempt.at(attempt.upTo(START_UP.plus(SHORT_RUN)), attempt.anyLink()::reset);
          }
          addPartition(attempt, attempt.upTo(SHORT_RUN), attempt.upTo(Duration.ofSeconds(12)));
          attempt.run();
          assertThat(attempt.pods).allMatch(pod -> pod.succeeded && failureOf(pod) == null);
        });
  }

  @Test
  void allPodsReportOneFirstFailureOfSeveralAndOnlyItsOwnPodClaimsIt() {
    forEachSeed(
        ENDLESS_RUN,
        attempt -> {
          for (int i = 0; i < 3; i++) {
            addReportedFault(attempt, START_UP.plus(attempt.upTo(Duration.ofMillis(600))));
          }
          attempt.run();
          Failure first = attempt.pods.getFirst().reported.getFirst();
          assertThat(first.kind()).isNotEqualTo(Kind.POD_LOST);
          for (SimulatedPod pod : attempt.pods) {
            assertThat(pod.reported).containsExactly(first);
            assertThat(failureOf(pod)).isEqualTo(first);
            assertThat(pod.agent.outcome().firstFailure()).isEqualTo(pod.index == first.pod());
          }
        });
  }

  @Test
  void aPreemptionGivesEveryRankItsGracePeriod() {
    forEachSeed(
        ENDLESS_RUN,
        attempt -> {
          attempt.at(START_UP, attempt.anyPod(), SimulatedPod::preempt);
          attempt.at(START_UP, attempt.anyLink()::reset);
          attempt.run();
          for (SimulatedPod pod : attempt.pods) {
            assertThat(pod.reported).extracting(Failure::kind).containsExactly(Kind.TERMINATED);
            assertHadItsGracePeriod(pod);
          }
        });
  }

  @Test
  void aKilledAgentIsBlamedAndNotTheRankThatNoticesIt() {
    forEachSeed(
        ENDLESS_RUN,
        attempt -> {
          SimulatedPod victim = attempt.anyPod();
          attempt.at(START_UP, victim, SimulatedPod::killAgent);
          attempt.at(START_UP.plus(attempt.upTo(SLACK)), attempt.anyPod(), SimulatedPod::abortRank);
          attempt.run();
          assertThat(attempt.pods)
              .filteredOn(pod -> !pod.agentKilled)
              .map(pod -> pod.reported.getFirst())
              .allMatch(first -> first.kind() == Kind.POD_LOST && first.pod() == victim.index);
        });
  }

  @Test
  void aPodThatIsCutOffStopsItsRankInTimeAndSoDoTheOthers() {
    forEachSeed(
        ENDLESS_RUN,
        attempt -> {
          Duration cut = START_UP.plus(attempt.upTo(SHORT_RUN));
          for (SimulatedLink link : attempt.linksOf(attempt.anyPod())) {
            attempt.at(cut, () -> link.partition(true));
          }
          attempt.run();
          for (SimulatedPod pod : attempt.pods) {
            assertThat(pod.reported).extracting(Failure::kind).containsExactly(Kind.POD_LOST);
            assertThat(pod.sigtermNanos)
                .isLessThanOrEqualTo(cut.plus(POD_SILENCE).plus(SLACK).toNanos());
            assertHadItsGracePeriod(pod);
          }
        });
  }

  /** The bounds are those from which the operator concludes that an attempt has stopped. */
  @Test
  void underAnyFaultsNoSuccessIsFalseAndNoRankLongOutlivesAnAgent() {
    forEachSeed(ENDLESS_RUN, AttemptSimulationTest::runWithAnyFaults);
    forEachSeed(Duration.ofSeconds(2), AttemptSimulationTest::runWithAnyFaults);
  }

  private static void runWithAnyFaults(SimulatedAttempt attempt) {
    Duration period = START_UP.multipliedBy(2);
    for (int i = attempt.random.nextInt(5); i > 0; i--) {
      Duration time = attempt.upTo(period);
      switch (attempt.random.nextInt(4)) {
        case 0 -> addReportedFault(attempt, time);
        case 1 -> attempt.at(time, attempt.anyLink()::reset);
        case 2 -> addPartition(attempt, time, attempt.upTo(Duration.ofSeconds(100)));
        default -> attempt.at(time, attempt.anyPod(), SimulatedPod::killAgent);
      }
    }
    attempt.at(SHORT_RUN, attempt.anyPod(), SimulatedPod::preempt);
    attempt.run();

    for (SimulatedPod pod : attempt.pods) {
      if (!pod.agentKilled && failureOf(pod) == null) {
        assertThat(attempt.pods).allMatch(each -> each.succeeded);
      }
      int hops = pod.index == 0 || attempt.pods.size() == 2 ? 1 : 2;
      long bound = pod.endNanos + POD_SILENCE.plus(SLACK).multipliedBy(hops).plus(GRACE).toNanos();
      assertThat(attempt.pods).allMatch(each -> each.rankEndNanos <= bound);
    }
  }
}
