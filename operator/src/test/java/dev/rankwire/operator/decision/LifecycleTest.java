package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.server.AttemptProgress;
import org.junit.jupiter.api.Test;

class LifecycleTest {
  static final Failure TERMINATED =
      new Failure(Failure.Kind.TERMINATED, 0, Failure.NO_RANK, 143, "was told to stop");

  @Test
  void aJobGoesFromPendingToSucceededAndKeepsItsPods() {
    World world = World.pending("pods: 2, ranksPerPod: 3");
    assertThat(world.status.phase()).isEqualTo(Phase.Pending);
    assertThat(world.status.ranks()).isEqualTo(6);
    assertThat(world.pods).hasSize(2);

    world.startRanks();
    assertThat(world.trueConditions()).containsExactly("Running", "Reconciling");

    world.pods.forEach(FakePod::succeed);
    assertThat(world.settle().recheck()).isNull();
    assertThat(world.trueConditions()).containsExactly("Succeeded");
    assertThat(world.status.transports()).containsExactly("shm", "tcp");
    assertThat(world.pods).hasSize(2).noneMatch(pod -> pod.held || pod.deleted);
  }

  @Test
  void aRunningJobsStatusDoesNotChangeWithTimeOrWithANewServer() {
    World world = World.running("pods: 2");
    MpiJobStatus before = world.status;
    world.progress = AttemptProgress.NONE;

    assertThat(world.after(4000)).isEqualTo(before);
  }

  @Test
  void finishedPodsThatAreDeletedBeforeTheStatusIsWrittenStillCount() {
    World world = World.running("pods: 2");
    world.pods.forEach(FakePod::succeed);
    world.pods.forEach(FakePod::delete);

    assertThat(world.after(0).phase()).isEqualTo(Phase.Succeeded);
    assertThat(world.after(600).attempt().number()).isEqualTo(1);
    assertThat(world.pods).isEmpty();
  }

  @Test
  void aSidecarIsStoppedAndItsPodKept() {
    World world = World.running("");
    FakePod pod = world.pods.getFirst();
    pod.succeed();
    pod.activity = JobPod.Activity.ACTIVE;

    assertThat(world.after(0).phase()).isEqualTo(Phase.Succeeded);
    assertThat(pod.activity).isEqualTo(JobPod.Activity.STOPPING);
    assertThat(pod.deleted).isFalse();
  }

  @Test
  void retentionRemovesThePodsAndTheJobStaysFinished() {
    World world = World.running("podRetentionSeconds: 60");
    world.pods.forEach(FakePod::succeed);

    world.after(59);
    assertThat(world.pods).hasSize(1);
    assertThat(world.after(1).phase()).isEqualTo(Phase.Succeeded);
    assertThat(world.pods).isEmpty();
  }

  @Test
  void suspensionIsNoRestartAndStopsTheDeadlinesClock() {
    World world = World.running("activeDeadlineSeconds: 100");
    world.after(40);
    world.edit(Jobs.job("activeDeadlineSeconds: 100, suspend: true"));
    world.settle();
    world.failAll(TERMINATED);
    world.after(1000);
    assertThat(world.trueConditions()).containsExactly("Suspended");
    assertThat(world.pods).isEmpty();

    world.edit(Jobs.job("activeDeadlineSeconds: 100"));
    world.settle();
    world.startRanks();
    assertThat(world.after(59).phase()).isEqualTo(Phase.Running);
    assertThat(world.status.restarts()).isZero();
    assertThat(world.after(1).reason()).isEqualTo("DeadlineExceeded");
    assertThat(world.trueConditions()).containsExactly("Failed", "Stalled");
  }

  @Test
  void aSuccessThatIsHalfReportedIsNotLostToASuspensionOrADeadline() {
    World world = World.running("pods: 2");
    world.after(10);
    world.pods.getFirst().succeed();
    world.edit(Jobs.job("pods: 2, suspend: true, activeDeadlineSeconds: 1"));
    world.after(1);
    world.pods.getLast().succeed();

    assertThat(world.after(0).phase()).isEqualTo(Phase.Succeeded);
  }

  @Test
  void aJobThatIsCreatedSuspendedHasNoPods() {
    assertThat(World.pending("suspend: true").pods).isEmpty();
  }

  @Test
  void onlyANewRunIdRunsAFinishedJobAgain() {
    World world = World.running("runId: 1");
    world.pods.forEach(FakePod::succeed);
    world.settle();
    world.edit(Jobs.job("runId: 1, suspend: true, backoffLimit: 3"));
    assertThat(world.after(60).phase()).isEqualTo(Phase.Succeeded);
    assertThat(world.status.observedGeneration()).isEqualTo(2);

    world.edit(Jobs.job("runId: 2, pods: 3"));
    assertThat(world.after(60).phase()).isEqualTo(Phase.Pending);
    assertThat(world.status.completionTime()).isNull();
    assertThat(world.pods).hasSize(3).allMatch(pod -> pod.attempt == 2);
  }

  @Test
  void aNewRunWaitsForTheOldRunsPods() {
    World world = World.running("");
    world.edit(Jobs.job("runId: b"));
    assertThat(world.after(20).reason()).isEqualTo("OldPodsStopping");

    world.failAll(TERMINATED);
    assertThat(world.after(0).attempt().number()).isEqualTo(2);
    assertThat(world.status.restarts()).isZero();
  }

  @Test
  void theStartupTimeoutNamesTheObstacle() {
    World world = World.pending("startupTimeoutSeconds: 20");
    assertThat(world.after(500).phase()).isEqualTo(Phase.Pending);
    world.pods.getFirst().place(world.now);
    world.pods.getFirst().obstacle =
        new StatusReason(Reason.ImageUnavailable, "cannot pull the image app");

    assertThat(world.after(19).message())
        .isEqualTo("pod heat-1-0 on node n0 cannot pull the image app");
    assertThat(world.after(1).reason()).isEqualTo("StartupTimeout");
    assertThat(world.status.message()).contains("cannot pull the image app");
    assertThat(world.pods).allMatch(pod -> pod.deleted);
  }

  @Test
  void aNewServerHearsFromTheAgentsBeforeItTimesThemOut() {
    World world = World.pending("startupTimeoutSeconds: 20");
    world.pods.getFirst().place(world.now);
    world.settle();
    world.now = world.now.plusSeconds(120);
    world.serverSince = world.now;

    assertThat(world.after(10).phase()).isEqualTo(Phase.Starting);
    world.startRanks();
    assertThat(world.after(100).phase()).isEqualTo(Phase.Running);
  }

  @Test
  void anAgentThatDoesNotConnectIsReported() {
    World world = World.pending("");
    world.pods.getFirst().place(world.now);
    world.pods.getFirst().agentStarted = world.now;

    assertThat(world.after(9).reason()).isEqualTo("PodsStarting");
    assertThat(world.after(1).message()).contains("have not reached the PMI server at server:1");
  }

  @Test
  void aRefusalIsShownAndRetriedUnlessItIsPermanent() {
    World world = new World(Jobs.job(""));
    world.write(JobDecider.decide(world.observe()).status());
    world.refusal =
        new Observation.Refusal(
            new StatusReason(Reason.QuotaExceeded, "exceeded quota"), false, world.now);
    assertThat(world.after(4).message()).isEqualTo("exceeded quota");
    assertThat(world.pods).isEmpty();

    world.refusal =
        new Observation.Refusal(new StatusReason(Reason.InvalidSpec, "bad name"), true, world.now);
    assertThat(world.after(0).phase()).isEqualTo(Phase.Failed);

    world.edit(Jobs.job("runId: fixed"));
    assertThat(world.after(0).phase()).isEqualTo(Phase.Pending);
    assertThat(world.pods).hasSize(1);
  }
}
