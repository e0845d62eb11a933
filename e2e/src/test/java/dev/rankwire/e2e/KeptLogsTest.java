package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A failed attempt's pods stay for their logs, and hold nothing that the next attempt needs. */
@ClusterTest
record KeptLogsTest(Cluster cluster, Sandbox sandbox) {
  private static final String FAILS_ONCE =
      "echo attempt $RANKWIRE_ATTEMPT; [ $RANKWIRE_ATTEMPT = 1 ] || exit 0;"
          + " [ $RANKWIRE_RANK = 0 ] || exec sleep 999; echo ROOT CAUSE; seq 60; exit 3";

  @Test
  void theNextAttemptFitsAQuotaThatTheFailedOneFilled() {
    sandbox.limit("exact", "pods=2,requests.cpu=20m");
    MpiJobStatus status =
        new TestJob(cluster, sandbox, "job", FAILS_ONCE)
            .spec("pods: 2, backoffLimit: 1")
            .container("resources: {requests: {cpu: 10m}}")
            .apply()
            .until(Phase.Succeeded);

    assertThat(status.endedAttempts())
        .extracting(EndedAttempt::number, EndedAttempt::reason, EndedAttempt::logsKept)
        .containsExactly(tuple(1, "RankFailed", true), tuple(2, "RanksSucceeded", true));
    List<Pod> kept = sandbox.podsByAttempt("job").get(1);
    assertThat(kept)
        .extracting(pod -> pod.getStatus().getPhase())
        .containsExactly("Failed", "Failed");
    assertThat(sandbox.log(kept.getFirst())).startsWith("attempt 1\nROOT CAUSE\n1\n");
  }

  @Test
  void aDisruptedAttemptsSurvivorIsStoppedAndKept() {
    TestJob job =
        new TestJob(cluster, sandbox, "job", "echo attempt $RANKWIRE_ATTEMPT; " + TestJob.WAIT)
            .spec("pods: 2")
            .another("containers", TestJob.WAIT)
            .apply();
    job.untilRunning(1);
    job.untilLogged("attempt 1", 2);
    cluster.client().resource(job.pods().getLast()).delete();
    job.untilRunning(2);

    Pod survivor = sandbox.podsByAttempt("job").get(1).getFirst();
    assertThat(survivor.getStatus().getContainerStatuses())
        .hasSize(2)
        .allMatch(container -> container.getState().getTerminated() != null);
    assertThat(sandbox.log(survivor)).startsWith("attempt 1\n");
  }

  @Test
  void keptPodsGiveWayToAQuotaThatCountsThem() {
    sandbox.limit("objects", "count/pods=1");
    MpiJobStatus status =
        new TestJob(cluster, sandbox, "job", FAILS_ONCE)
            .spec("backoffLimit: 1")
            .apply()
            .until(Phase.Succeeded);

    assertThat(status.endedAttempts())
        .extracting(EndedAttempt::logsKept)
        .containsExactly(false, true);
    assertThat(sandbox.podsByAttempt("job")).containsOnlyKeys(2);
  }
}
