package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One job cannot take the operator down, under the chart's default memory. */
@FaultTest
record LargeJobsTest(Cluster cluster, Sandbox sandbox) {
  private static final String BULK = "x".repeat(200_000);

  private TestJob annotated(String name, int pods) {
    return new TestJob(cluster, sandbox, name, "true")
        .spec("pods: " + pods)
        .pod("schedulerName: nobody")
        .podMetadata("annotations: {bulk: " + BULK + "}")
        .apply();
  }

  @Test
  void podsThatTogetherOutweighTheHeapOutlastARestartAndGoWithTheirJob() {
    Replicas operator = new Replicas(cluster);
    operator.untilSettled();
    List<Integer> restarts = restarts(operator);

    annotated("large", 1500)
        .until(
            "has its pods",
            it -> it.attempt() != null && it.attempt().stage() == AttemptStatus.Stage.Scheduling);
    assertThat(restarts(operator)).isEqualTo(restarts);

    operator.rollOut();
    anotherJobRuns("beside");
    assertThat(operator.metrics()).containsPattern("(?m)^rankwire_pods 15\\d\\d\\.0$");

    sandbox.kubectl("delete", "rwjob", "large").orThrow();
    anotherJobRuns("after");
    Cluster.await("the pods to go")
        .until(
            () ->
                cluster
                    .client()
                    .pods()
                    .inNamespace(sandbox.name())
                    .withLabel("rankwire.dev/job", "large")
                    .list(new ListOptionsBuilder().withLimit(1L).build())
                    .getItems()
                    .isEmpty());
    assertThat(restarts(operator)).containsOnly(0);
  }

  @Test
  void aJobPastALimitFailsWithNoPod() {
    TestJob job = annotated("larger", 10_000);

    assertThat(job.until(Phase.Failed))
        .satisfies(status -> assertThat(status.reason()).isEqualTo("JobTooLarge"))
        .satisfies(status -> assertThat(status.message()).contains("MiB, and the limit is 512"));
    assertThat(job.pods()).isEmpty();
  }

  private void anotherJobRuns(String name) {
    new TestJob(cluster, sandbox, name, "true").apply().until(Phase.Succeeded);
  }

  private static List<Integer> restarts(Replicas operator) {
    return operator.pods().stream().map(Replicas::restarts).toList();
  }
}
