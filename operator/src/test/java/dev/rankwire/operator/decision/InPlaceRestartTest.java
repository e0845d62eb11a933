package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.PodSetStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.server.Successor;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InPlaceRestartTest {
  static final String IN_PLACE = "failurePolicy: {restartStrategy: InPlace}";
  static final Failure CRASH = new Failure(Failure.Kind.EXITED, 1, 1, 3, "exited with status 3");
  private static final String JOB = "pods: 3, backoffLimit: 5, " + IN_PLACE;

  private final World world = World.running(JOB);

  private List<String> latestPods() {
    return world.latestPods().stream().map(FakePod::name).toList();
  }

  private void failAndWait() {
    world.agentsWait(CRASH, 0, 1, 2);
    world.settle();
  }

  @Test
  void aRanksFailureStartsTheNextAttemptAtOnceAndTouchesNoPod() {
    failAndWait();

    assertThat(world.status.attempt().number()).isEqualTo(2);
    assertThat(world.status.attempt().placement()).isNotNull();
    assertThat(world.status.reason()).isEqualTo("RestartingInPlace");
    assertThat(world.status.restarts()).isEqualTo(1);
    assertThat(world.status.failure().output()).isEqualTo("last\nwords");
    assertThat(world.pods)
        .hasSize(3)
        .allMatch(pod -> pod.held && !pod.deleted && pod.activity == JobPod.Activity.ACTIVE);
    assertThat(world.after(9).phase()).isEqualTo(Phase.Starting);
    assertThat(world.after(1).reason()).isEqualTo("ServerUnreachable");
  }

  @Test
  void theWritesOfARestartDoNotGrowWithTheJob() {
    World large = World.running("pods: 100, backoffLimit: 1, " + IN_PLACE);
    large.agentsWait(CRASH, IntStream.range(0, 100).toArray());

    for (String reason : List.of("RankFailed", "RestartingInPlace")) {
      Decision decision = JobDecider.decide(large.observe());
      assertThat(decision.status().reason()).isEqualTo(reason);
      assertThat(decision.changes()).isEmpty();
      assertThat(decision.create()).isEmpty();
      large.write(decision.status());
    }
    assertThat(JobDecider.decide(large.observe()).status()).isEqualTo(large.status);
  }

  @Test
  void theNextAttemptWaitsForEveryAgent() {
    world.agentsWait(CRASH, 0, 1);
    assertThat(world.after(54).reason()).isEqualTo("AttemptEnding");
    assertThat(world.after(30).attempt().keepsPods()).isTrue();
    assertThat(Succession.after(1, world.status.attempt())).isEmpty();

    failAndWait();
    assertThat(world.status.attempt().number()).isEqualTo(2);
  }

  @Test
  void anAgentThatNeverAnswersCostsTheJobItsPods() {
    world.agentsWait(CRASH, 0, 1);
    world.after(55 + 60);

    assertThat(Succession.after(1, world.status.attempt())).contains(Successor.NONE);
    assertThat(world.pods).allMatch(pod -> pod.activity == JobPod.Activity.STOPPING);
    world.failAll(CRASH);
    world.settle();
    assertThat(latestPods()).containsExactly("heat-2-0", "heat-2-1", "heat-2-2");
  }

  @Test
  void onlyTheLostPodIsReplacedAndItsAgentMayNotComeBack() {
    world.pods.get(1).loseNode();
    world.agentsWait(CRASH, 0, 2);
    assertThat(world.after(79).attempt().number()).as("it may still run").isEqualTo(1);

    world.after(1);
    assertThat(latestPods()).containsExactly("heat-1-0", "heat-1-2", "heat-2-1");
    assertThat(world.status.disruptions()).isEqualTo(1);
    Successor next = Succession.after(1, world.status.attempt()).orElseThrow();
    assertThat(IntStream.range(0, 3).filter(next.keeps())).containsExactly(0, 2);
  }

  @Test
  void aReplacementThatFindsNoNodeHasTheUsualTimeToDoSo() {
    world.after(3600);
    world.pods.get(1).end(new JobPod.Exit(137, true, null, ""));
    world.agentsWait(CRASH, 0, 2);
    world.settle();
    world.pods.getLast().obstacle = new StatusReason(Reason.Unschedulable, "no node is free");

    assertThat(world.after(59).attempt().live()).isTrue();
    assertThat(world.after(1).endedAttempts().getLast().reason()).isEqualTo("PodsGivenBack");
    assertThat(world.status.attempt().keepsPods()).isFalse();
  }

  @Test
  void aKeptPodThatEndsWithTheLastAttemptsFailureDoesNotCountItAgain() {
    failAndWait();
    FakePod pod = world.pods.get(1);
    pod.end(pod.outcomeOf(CRASH).ofAttempt(1));
    world.settle();

    assertThat(world.status.reason()).isEqualTo("PodTerminated");
    assertThat(List.of(world.status.restarts(), world.status.disruptions())).containsExactly(2, 1);
  }

  @Test
  void onlyFailuresInQuickSuccessionAreBackedOff() {
    failAndWait();
    world.startRanks();
    world.after(1);
    failAndWait();
    assertThat(world.after(2).attempt().number()).isEqualTo(2);
    assertThat(world.after(1).attempt().number()).isEqualTo(3);

    world.startRanks();
    world.after(600);
    failAndWait();
    assertThat(world.status.attempt().number()).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {JOB + ", suspend: true", JOB + ", runId: 2", "pods: 3, backoffLimit: 5"})
  void anEditLetsTheKeptPodsGo(String spec) {
    failAndWait();
    failAndWait();
    assertThat(world.status.attempt().keepsPods()).isTrue();

    world.edit(Jobs.job(spec));
    world.settle();
    assertThat(world.pods)
        .hasSize(3)
        .allMatch(pod -> pod.deleted || pod.activity == JobPod.Activity.STOPPING);
  }

  @Test
  void anAgentThatMissedTheOthersSuccessDoesNotHoldTheJobUp() {
    world.pods.get(0).succeed();
    world.pods.get(1).succeed();
    world.agentsWait(new Failure(Failure.Kind.POD_LOST, 0, Failure.NO_RANK, 1, "lost"), 2);

    assertThat(world.after(1).phase()).isEqualTo(Phase.Succeeded);
  }

  @Test
  void tooManyReplacementsForTheStatusMeanNewPodsOnly() {
    int count = 2 * PodSetStatus.MAX_ADDED + 2;
    World large = World.running("pods: " + count + ", backoffLimit: 1, " + IN_PLACE);
    large.pods.stream().filter(pod -> pod.index % 2 == 1).forEach(pod -> pod.fail(CRASH));
    large.agentsWait(CRASH, IntStream.range(0, count).filter(index -> index % 2 == 0).toArray());
    large.settle();
    large.failAll(CRASH);

    assertThat(large.after(5).attempt().podSet()).isEqualTo(PodSetStatus.allNew(2, count));
  }
}
