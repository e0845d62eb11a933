package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemainingWorkTest {
  static final String UPLOADER =
      "template: {spec: {containers: [{name: main, image: app, command: [run]}, {name: uploader, image: app}]}}";
  static final String ENTRYPOINT =
      "template: {spec: {containers: [{name: main, image: app, args: [run]}]}}";

  @ParameterizedTest
  @CsvSource({"0, Succeeded, RanksSucceeded", "1, Failed, ContainerFailed"})
  void aSecondContainerIsAwaitedAndItsStatusCounts(int status, Phase phase, String reason) {
    World world = World.running(UPLOADER);
    FakePod pod = world.pods.getFirst();
    pod.endMain(0);

    assertThat(world.after(3600).phase()).isEqualTo(Phase.Running);
    assertThat(world.status.message())
        .isEqualTo(
            "the ranks have succeeded; waiting for container uploader of pod heat-1-0 on node n0");
    assertThat(pod.activity).isEqualTo(JobPod.Activity.ACTIVE);

    pod.endContainer("uploader", status);
    assertThat(world.after(0).phase()).isEqualTo(phase);
    assertThat(world.status.reason()).isEqualTo(reason);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void eachPodIsAwaitedForTheContainersOfItsOwnTemplate(int withUploader) {
    String leader = withUploader == 0 ? UPLOADER : Jobs.TEMPLATE;
    String others = withUploader == 0 ? Jobs.TEMPLATE : UPLOADER;
    World world =
        World.running("pods: 2, " + others + ", " + leader.replace("template", "leaderTemplate"));
    world.pods.get(1 - withUploader).succeed();
    world.pods.get(withUploader).endMain(0);
    assertThat(world.after(600).message()).contains("uploader of pod heat-1-" + withUploader);

    world.pods.get(withUploader).endContainer("uploader", 1);
    assertThat(world.after(0).reason()).isEqualTo("ContainerFailed");
  }

  @Test
  void anEntrypointThatFailsLongAfterItsRanksFailsTheJob() {
    World world = World.running("pods: 2, " + ENTRYPOINT);
    world.pods.getLast().succeed();
    assertThat(world.after(120).message()).endsWith("container main of pod heat-1-0 on node n0");

    world.pods.getFirst().endMain(1);
    assertThat(world.after(0).phase()).isEqualTo(Phase.Failed);
    assertThat(world.status.failure().exitCode()).isEqualTo(1);
    assertThat(world.status.failure().pod()).isEqualTo("heat-1-0");
  }

  @Test
  void aContainerThatFailedEarlyLetsTheRanksFinishAndThenCountsAgainstTheBackoffLimit() {
    World world = World.running("backoffLimit: 1, " + UPLOADER);
    world.pods.getFirst().endContainer("uploader", 2);
    assertThat(world.after(600).phase()).isEqualTo(Phase.Running);

    world.pods.getFirst().succeed();
    assertThat(world.after(0).message()).contains("container uploader", "status 2");
    assertThat(world.status.restarts() - world.status.disruptions()).isEqualTo(1);
  }

  @Test
  void afterARanksFailureNoContainerIsAwaited() {
    World world = World.running(UPLOADER);
    FakePod pod = world.pods.getFirst();
    pod.fail(new Failure(Failure.Kind.EXITED, 0, 0, 3, "exited with status 3"));
    pod.activity = JobPod.Activity.ACTIVE;

    assertThat(world.after(0).reason()).isEqualTo("RankFailed");
    assertThat(pod.activity).isEqualTo(JobPod.Activity.STOPPING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "exits with 0 when told", "node lost", "removed"})
  void workThatIsCutShortIsADisruption(String how) {
    World world = World.running("pods: 2, " + UPLOADER);
    world.pods.forEach(pod -> pod.endMain(0));
    world.pods.getFirst().endContainer("uploader", 0);
    world.settle();
    FakePod pod = world.pods.getLast();
    switch (how) {
      case "node lost" -> pod.loseNode();
      case "removed" -> world.pods.remove(pod);
      case "deleted" -> pod.delete();
      default -> {
        pod.delete();
        pod.endContainer("uploader", 0);
      }
    }

    assertThat(world.after(0).phase()).isEqualTo(Phase.Restarting);
    assertThat(world.status.disruptions()).isEqualTo(1);
  }

  @Test
  void aPodsOwnLimitThatEndsTheWorkIsItsOwnFailure() {
    World world = World.running(UPLOADER);
    world.pods.getFirst().endMain(0);
    world.pods.getFirst().fault =
        new StatusReason(Reason.OutOfDisk, "ran out of its own disk space");

    assertThat(world.after(0).phase()).isEqualTo(Phase.Failed);
    assertThat(world.status.message()).endsWith("before container uploader had finished");
  }

  @Test
  void losingAPodThatHasDoneItsWorkChangesNothing() {
    World world = World.running("pods: 2, " + ENTRYPOINT);
    world.pods.getLast().succeed();
    world.pods.getLast().loseNode();
    assertThat(world.after(600).reason()).isEqualTo("AwaitingContainers");

    world.pods.getFirst().succeed();
    assertThat(world.after(0).phase()).isEqualTo(Phase.Succeeded);
  }

  @ParameterizedTest
  @CsvSource({"suspend: true, Suspended", "activeDeadlineSeconds: 5, DeadlineExceeded"})
  void theWaitCanBeEnded(String field, String reason) {
    World world = World.running(UPLOADER);
    world.pods.getFirst().endMain(0);
    world.after(5);
    world.edit(Jobs.job(field + ", " + UPLOADER));

    assertThat(world.after(0).reason()).isEqualTo(reason);
  }

  @Test
  void anAttemptOfTheLastReleaseIsAwaitedToo() {
    World world = World.running(UPLOADER);
    world.status =
        Jobs.YAML.unmarshal(
            """
            phase: Running
            attempt: {number: 1, stage: Ending, since: "%s", rdma: false, warnings: []}
            """
                .formatted(world.now),
            MpiJobStatus.class);
    world.pods.getFirst().endMain(0);

    assertThat(world.after(600).reason()).isEqualTo("AwaitingContainers");
  }
}
