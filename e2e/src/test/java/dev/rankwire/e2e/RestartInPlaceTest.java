package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code restartStrategy: InPlace}: the sound pods stay, and each attempt keeps its own story. */
@ClusterTest
record RestartInPlaceTest(Cluster cluster, Sandbox sandbox) {
  private static final String IN_PLACE = "failurePolicy: {restartStrategy: InPlace}";

  /** In the first attempt, rank 1 fails when it is released. */
  private static final String FAILS_ONCE =
      "echo rank $RANKWIRE_RANK of attempt $RANKWIRE_ATTEMPT; "
          + TestJob.WAIT
          + "; [ $RANKWIRE_ATTEMPT != 1 ] || { rm /dev/shm/go; echo ROOT CAUSE; exit 3; }";

  @Test
  void aRanksDeathKeepsEveryPodAndAPodsDeathAllTheOthers() {
    TestJob job =
        new TestJob(cluster, sandbox, "job", FAILS_ONCE)
            .spec("pods: 2, backoffLimit: 1, scheduling: {onePodPerNode: true}, " + IN_PLACE)
            .apply();
    job.untilRunning(1);
    List<Pod> first = job.pods();

    sandbox.kubectl("exec", nameOf(first.getLast()), "--", "touch", "/dev/shm/go").orThrow();
    MpiJobStatus status = job.untilRunning(2);
    assertThat(status.failure().rank()).isEqualTo(1);
    assertThat(status.failure().exitCode()).isEqualTo(3);
    assertThat(status.failure().output()).contains("ROOT CAUSE");
    assertThat(uids(job.pods())).isEqualTo(uids(first));

    job.untilLogged("of attempt 2", 2);
    assertThat(rankwire("logs", "job"))
        .containsExactlyInAnyOrder("rank 0 of attempt 2", "rank 1 of attempt 2");
    assertThat(rankwire("logs", "job", "--attempt", "1"))
        .contains("rank 0 of attempt 1", "rank 1 of attempt 1", "ROOT CAUSE")
        .noneMatch(line -> line.contains("attempt 2"));
    cluster.client().resource(first.getFirst()).delete();
    job.untilRunning(3);
    assertThat(uids(job.pods()))
        .hasSize(2)
        .contains(uids(first).getLast())
        .doesNotContain(uids(first).getFirst());

    job.untilLogged("of attempt 3", 2);
    assertThat(rankwire("status", "job")).anyMatch(line -> line.contains(nameOf(first.getLast())));
    assertThat(command("why", "job").stdout())
        .contains("Attempt 1 ended (RankFailed)", "Attempt 2 ended (PodDeleted)");

    job.release();
    status = job.until(Phase.Succeeded);
    assertThat(List.of(status.restarts(), status.disruptions())).containsExactly(2, 1);
    assertThat(status.endedAttempts())
        .extracting(EndedAttempt::number, EndedAttempt::reason)
        .containsExactly(
            tuple(1, "RankFailed"), tuple(2, "PodDeleted"), tuple(3, "RanksSucceeded"));
    assertThat(sandbox.kubectl("get", "secrets", "-o", "name").stdout()).hasLineCount(1);
    assertThat(rankwire("logs", "job", "--attempt", "2", "--rank", "1"))
        .contains("rank 1 of attempt 2")
        .noneMatch(line -> line.contains("attempt 1") || line.contains("attempt 3"));
  }

  @Test
  void mpirunReachesThePodsAgain() {
    TestJob job =
        new TestJob(cluster, sandbox, "job", "mpirun /examples/pi && [ $RANKWIRE_ATTEMPT = 2 ]")
            .container("image: 'rankwire/examples-mpich:dev'")
            .spec("launch: Mpirun, pods: 2, backoffLimit: 1, " + IN_PLACE)
            .apply();

    assertThat(job.until(Phase.Succeeded).attempt().number()).isEqualTo(2);
    assertThat(sandbox.podsByAttempt("job")).containsOnlyKeys(1);
    job.untilLogged(Examples.PI_RESULT, 2);
  }

  @Test
  void withNoRestartLeftThePodsEnd() {
    TestJob job = new TestJob(cluster, sandbox, "job", "exit 3").spec(IN_PLACE).apply();

    assertThat(job.until(Phase.Failed).failure().exitCode()).isEqualTo(3);
    job.untilPodsFinish();
  }

  @Test
  void theApiServerRefusesWhatCannotWork() {
    TestJob second = new TestJob(cluster, sandbox, "job", "true").another("containers", "true");
    assertThat(sandbox.apply(second.spec(IN_PLACE).manifest()).output())
        .contains("can restart only the ranks' container");
    TestJob inverted = new TestJob(cluster, sandbox, "job", "true").spec("pods: 2, minPods: 3");
    assertThat(sandbox.apply(inverted.manifest()).output()).contains("must not be above spec.pods");
  }

  private Result command(String... words) {
    return Command.of("cli/target/distribution/bin/rankwire", "-n", sandbox.name())
        .with(words)
        .run();
  }

  private List<String> rankwire(String... words) {
    return command(words).orThrow().lines().toList();
  }

  private static String nameOf(Pod pod) {
    return pod.getMetadata().getName();
  }

  private static List<String> uids(List<Pod> pods) {
    return pods.stream().map(pod -> pod.getMetadata().getUid()).toList();
  }
}
