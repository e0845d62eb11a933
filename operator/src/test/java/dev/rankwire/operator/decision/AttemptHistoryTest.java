package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttemptHistoryTest {
  private static void failIn(World world, int pod) {
    world.failAll(new Failure(Failure.Kind.EXITED, pod, pod, 3, "exited with status 3"));
    world.after(256);
  }

  private static List<Integer> attemptsWithPods(World world) {
    return world.pods.stream().map(pod -> pod.attempt).distinct().toList();
  }

  @Test
  void theFirstAndTheLatestThreeFailuresKeepTheirPodsAndTheListIsBounded() {
    World world = World.running("pods: 2, backoffLimit: 30");
    for (int attempt = 1; attempt <= 20; attempt++) {
      failIn(world, 1);
      world.startRanks();
    }

    assertThat(attemptsWithPods(world)).containsExactly(1, 18, 19, 20, 21);
    assertThat(world.podsOf(1)).hasSize(2).noneMatch(pod -> pod.held || pod.deleted);
    assertThat(world.status.endedAttempts())
        .hasSize(16)
        .startsWith(
            new EndedAttempt(
                1,
                World.START.toString(),
                "RankFailed",
                "rank 1 (pod heat-1-1, node n1) exited with status 3",
                "heat-1-1",
                true,
                null))
        .filteredOn(EndedAttempt::logsKept)
        .extracting(EndedAttempt::number)
        .containsExactly(1, 18, 19, 20);
  }

  @Test
  void suspensionsAreListedAndPushOutNoLogs() {
    World world = World.running("backoffLimit: 2");
    failIn(world, 0);
    world.startRanks();
    failIn(world, 0);
    for (int time = 0; time < 20; time++) {
      world.edit(Jobs.job("backoffLimit: 2, suspend: true"));
      world.settle();
      world.edit(Jobs.job("backoffLimit: 2"));
      world.settle();
    }

    assertThat(attemptsWithPods(world)).containsExactly(1, 2, 23);
    assertThat(world.status.endedAttempts())
        .extracting(EndedAttempt::reason)
        .hasSize(16)
        .startsWith("RankFailed", "RankFailed", "Suspended");
  }

  @Test
  void theSurvivorsOfADisruptionAreStoppedAndKept() {
    World world = World.running("pods: 2");
    FakePod survivor = world.pods.getLast();
    world.pods.getFirst().delete();
    assertThat(world.after(10).attempt().number()).isEqualTo(1);
    assertThat(survivor.activity).isEqualTo(JobPod.Activity.STOPPING);

    world.failAll(LifecycleTest.TERMINATED);
    assertThat(world.after(0).attempt().number()).isEqualTo(2);
    assertThat(world.podsOf(1)).containsExactly(survivor);
  }

  @Test
  void aLargeAttemptKeepsItsFirstPodsAndTheOneToBlame() {
    World world = World.running("pods: 300, backoffLimit: 1");
    failIn(world, 290);

    assertThat(world.podsOf(1)).hasSize(257).last().matches(pod -> pod.index == 290);
  }

  @Test
  void keptPodsGiveWayOnlyToAQuotaThatCountsThem() {
    World world = World.running("backoffLimit: 1");
    world.failAll(new Failure(Failure.Kind.EXITED, 0, 0, 3, "exited with status 3"));
    world.settle();
    world.now = world.now.plusSeconds(2);
    world.write(JobDecider.decide(world.observe()).status());
    StatusReason statusReason = new StatusReason(Reason.QuotaExceeded, "exceeded quota");
    world.refusal = new Observation.Refusal(statusReason, false, false, world.now);
    world.settle();
    assertThat(world.podsOf(1)).hasSize(1);

    world.refusal = new Observation.Refusal(statusReason, false, true, world.now);
    world.settle();
    assertThat(world.podsOf(1)).isEmpty();
    assertThat(world.status.endedAttempts()).noneMatch(EndedAttempt::logsKept);
  }

  @Test
  void aPodThatWouldHoldAVolumeIsNotKept() {
    World world =
        World.running(
            "backoffLimit: 1, template: {spec: {volumes: [{name: v, ephemeral: {}}], containers: [{name: main, command: [run]}]}}");
    failIn(world, 0);

    assertThat(attemptsWithPods(world)).containsExactly(2);
    assertThat(world.status.endedAttempts()).singleElement().matches(ended -> !ended.logsKept());
  }

  @Test
  void retentionAndANewRunRemoveEveryAttemptsPods() {
    String fields = "backoffLimit: 1, podRetentionSeconds: 300";
    World expiring = World.running(fields);
    World rerun = World.running(fields);
    for (World world : List.of(expiring, rerun)) {
      failIn(world, 0);
      world.startRanks();
      failIn(world, 0);
      assertThat(attemptsWithPods(world)).containsExactly(1, 2);
    }

    assertThat(expiring.after(44).endedAttempts()).hasSize(2).noneMatch(EndedAttempt::logsKept);
    assertThat(expiring.pods).isEmpty();
    rerun.edit(Jobs.job("runId: b"));
    assertThat(rerun.after(0).endedAttempts()).isNull();
    assertThat(attemptsWithPods(rerun)).containsExactly(3);
  }
}
