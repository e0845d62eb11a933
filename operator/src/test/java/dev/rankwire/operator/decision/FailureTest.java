package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.FailureStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest {
  private static final Failure RANK_3 =
      new Failure(Failure.Kind.EXITED, 1, 3, 7, "exited with status 7");

  @Test
  void theStatusNamesTheFirstFailureWithItsLastLines() {
    World world = World.running("pods: 2, ranksPerPod: 2");
    world.failAll(RANK_3);

    assertThat(world.after(0).failure())
        .isEqualTo(
            new FailureStatus(
                "RankFailed",
                "rank 3 (pod heat-1-1, node n1) exited with status 7",
                3,
                "heat-1-1",
                "n1",
                7,
                "last\nwords"));
    assertThat(world.trueConditions()).containsExactly("Failed", "Stalled");
    assertThat(world.pods).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          backoffLimit: 0                                                                         | 0 | 0
          backoffLimit: 2                                                                         | 2 | 0
          backoffLimit: 2, failurePolicy: {rules: [{action: FailJob, exitCodes: [7]}]}            | 0 | 0
          backoffLimit: 1, failurePolicy: {rules: [{action: FailJob, exitCodes: [8]}]}            | 1 | 0
          failurePolicy: {maxDisruptions: 3, rules: [{action: Restart, exitCodes: [6, 7]}]}       | 3 | 3
          """)
  void aFailingProgramRestartsAsOftenAsThePolicySays(String policy, int restarts, int disruptions) {
    World world = World.running("pods: 2, " + policy);
    for (int restart = 1; restart <= restarts; restart++) {
      world.failAll(RANK_3);
      assertThat(world.after((1L << restart) - 1).phase()).isEqualTo(Phase.Restarting);
      assertThat(world.after(1).attempt().number()).isEqualTo(restart + 1);
      world.startRanks();
    }
    world.failAll(RANK_3);

    assertThat(world.after(0).phase()).isEqualTo(Phase.Failed);
    assertThat(world.status.restarts()).isEqualTo(restarts);
    assertThat(world.status.disruptions()).isEqualTo(disruptions);
  }

  @Test
  void aDeletedPodOutranksTheExitsItCausesAndTheNextAttemptWaits() {
    World world = World.running("pods: 2");
    world.pods.getFirst().delete();
    world.pods.getLast().fail(RANK_3);

    assertThat(world.after(25).reason()).isEqualTo("PodDeleted");
    assertThat(world.status.attempt().number()).isEqualTo(1);
    world.failAll(LifecycleTest.TERMINATED);
    assertThat(world.after(0).attempt().number()).isEqualTo(2);
    assertThat(world.status.disruptions()).isEqualTo(1);
  }

  @Test
  void deletingAPodThatHasAlreadyFailedExcusesNothing() {
    World world = World.running("pods: 2");
    world.failAll(RANK_3);
    world.pods.forEach(FakePod::delete);

    assertThat(world.after(0).phase()).isEqualTo(Phase.Failed);
  }

  @Test
  void aRankThatFailsBecauseItsPeersNodeDiedIsNotToBlame() {
    World world = World.running("pods: 2");
    world.pods.getLast().fail(RANK_3);
    assertThat(world.after(50).phase()).isEqualTo(Phase.Running);

    world.pods.getFirst().loseNode();
    assertThat(world.after(0).reason()).isEqualTo("NodeLost");
    assertThat(world.after(79).attempt().number()).isEqualTo(1);
    assertThat(world.after(1).attempt().number()).isEqualTo(2);
    assertThat(world.status.disruptions()).isEqualTo(1);
  }

  @Test
  void aBrokenLinkWithNoOtherEvidenceIsADisruptionWithinAMinute() {
    World world = World.running("pods: 2");
    world
        .pods
        .getFirst()
        .fail(new Failure(Failure.Kind.POD_LOST, 1, Failure.NO_RANK, 1, "was lost"));

    assertThat(world.after(55).reason()).isEqualTo("PodUnreachable");
    assertThat(world.status.disruptions()).isEqualTo(1);
  }

  @Test
  void ranksThatSaveAndExitZeroWhenToldToStopHaveNotSucceeded() {
    World world = World.running("failurePolicy: {maxDisruptions: 0}");
    world.pods.getFirst().end(new PodOutcome(null, false, true, List.of(), List.of(), List.of()));

    assertThat(world.after(0).phase()).isEqualTo(Phase.Failed);
    assertThat(world.status.reason()).isEqualTo("PodTerminated");
  }

  @ParameterizedTest
  @CsvSource({
    "137, true, OutOfMemory, Raise the container's memory limit",
    "137, false, ContainerKilled, was killed",
    "255, false, AgentDidNotRun, no such file). The image needs glibc",
    "0, false, AgentDidNotRun, entrypoint must run its arguments"
  })
  void aContainerThatEndsWithNoWordFromItsAgentIsTheCause(
      int status, boolean outOfMemory, String reason, String words) {
    World world = World.running("pods: 2");
    world
        .pods
        .getFirst()
        .fail(new Failure(Failure.Kind.POD_LOST, 1, Failure.NO_RANK, 1, "was lost"));
    world.settle();
    world.pods.getLast().end(new JobPod.Exit(status, outOfMemory, null, "exec java: no such file"));

    assertThat(world.after(0).phase()).isEqualTo(Phase.Failed);
    assertThat(world.status.reason()).isEqualTo(reason);
    assertThat(world.status.message()).startsWith("pod heat-1-1 on node n1 ").contains(words);
  }

  @Test
  void aPodThatVanishesIsNotCreatedAgain() {
    World world = World.running("pods: 2");
    world.pods.removeLast();

    assertThat(world.after(0).message()).isEqualTo("the pod with index 1 is gone");
    assertThat(world.pods).hasSize(1);
  }
}
