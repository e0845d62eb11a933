package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.manifest.ManifestReader;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Jobs that go well, from {@code kubectl apply} to their deletion. */
@ClusterTest
record RunningJobsTest(Cluster cluster, Sandbox sandbox) {

  @Test
  void theHeatExampleSucceedsOnceAndItsDeletionRemovesAllItMade() {
    sandbox.applyExample("heat");
    String version = sandbox.awaitPhase("heat", "Succeeded").getMetadata().getResourceVersion();

    assertThat(sandbox.logs("heat")).contains(Examples.HEAT_RESULT);
    assertThat(sandbox.kubectl("get", "rwjob").orThrow())
        .containsPattern(
            "NAME +PHASE +PODS +RANKS +TRANSPORTS +AGE\nheat +Succeeded +2 +4 +\\S*shm\\S*tcp");
    sandbox.kubectl("wait", "--for=condition=Succeeded", "mpijobs.rankwire.dev/heat").orThrow();
    Cluster.await("the Events")
        .untilAsserted(
            () ->
                assertThat(
                        sandbox.kubectl("events", "--for", "mpijobs.rankwire.dev/heat").orThrow())
                    .contains("RanksSucceeded")
                    .doesNotContain("RdmaFallback"));

    sandbox.applyExample("heat");
    assertThat(sandbox.job("heat").getMetadata().getResourceVersion()).isEqualTo(version);
    assertThat(sandbox.job("heat").getMetadata().getGeneration()).isEqualTo(1);

    sandbox.kubectl("delete", "rwjob", "heat").orThrow();
    Cluster.await("the job's objects to go")
        .until(() -> sandbox.kubectl("get", "pods,secrets", "-o", "name").orThrow().isEmpty());
  }

  @Test
  void aUsersOwnSourceFileRunsUnderALongNameBesideASecondContainerAndKeepsItsQosClass() {
    TestJob job =
        new TestJob(cluster, sandbox, "a".repeat(63), "")
            .java(
                """
                import mpi.*;
                void main(String[] args) {
                  MPI.Init(args);
                  int[] sum = {MPI.COMM_WORLD.getRank() + 1};
                  MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
                  IO.println("the sum is " + sum[0]);
                  MPI.Finalize();
                }
                """)
            .spec("pods: 2, scheduling: {onePodPerNode: true}")
            .container("resources: {limits: {cpu: 0.5, memory: 512Mi}}")
            .another("containers", "true")
            .apply();

    job.until(Phase.Succeeded);
    job.untilPodsFinish();
    assertThat(job.logs()).isEqualTo("the sum is 3\n".repeat(2));
    assertThat(job.pods())
        .extracting(pod -> pod.getStatus().getQosClass())
        .containsOnly("Guaranteed");
    assertThat(job.pods())
        .extracting(pod -> pod.getSpec().getNodeName())
        .hasSameElementsAs(Cluster.WORKERS);
  }

  @Test
  void aJobIsSuspendedResumedAndRunAgainOnlyByItsRunId() {
    TestJob job = new TestJob(cluster, sandbox, "edited", TestJob.WAIT).apply();
    job.untilRunning(1);
    job.spec("suspend: true").apply().until(Phase.Suspended);
    job.untilNoPods();
    job.spec("suspend: false").apply().untilRunning(2);
    job.release();
    assertThat(job.until(Phase.Succeeded).restarts()).isZero();

    Result edit = sandbox.apply(job.container("command: [hostname]").manifest());
    assertThat(edit.status()).isNotZero();
    assertThat(edit.stderr()).contains("spec.runId");

    MpiJobStatus again =
        job.spec("runId: 2, podRetentionSeconds: 0").apply().until(Phase.Succeeded);
    assertThat(again.attempt().number()).isEqualTo(3);
    job.untilNoPods();
    assertThat(cluster.client().secrets().inNamespace(sandbox.name()).list().getItems()).hasSize(1);
  }

  @Test
  void aNamespaceIsDeletedUnderARunningJob() {
    new TestJob(cluster, sandbox, "doomed", TestJob.WAIT).apply().untilRunning(1);

    cluster.client().namespaces().withName(sandbox.name()).delete();
    Cluster.await("the namespace to go")
        .until(() -> cluster.client().namespaces().withName(sandbox.name()).get() == null);
  }

  @Test
  void kubectlAndTheManifestReaderRefuseTheSameFields() {
    Map<String, UnaryOperator<TestJob>> mistakes =
        Map.of(
            "spec.pods", job -> job.spec("pods: 0"),
            "spec.ranksPerpod", job -> job.spec("ranksPerpod: 2"),
            "spec.rdma.mode", job -> job.spec("rdma: {mode: always}"),
            "spec.template.spec.containers[0].command", job -> job.container("command: []"),
            "spec.leaderTemplate",
                job -> job.spec("leaderTemplate: {spec: {containers: [{name: a}]}}"),
            "spec.template.metadata.label", job -> job.podMetadata("label: {a: b}"));
    mistakes.forEach(
        (field, mistake) -> {
          String manifest = mistake.apply(new TestJob(cluster, sandbox, "bad", "true")).manifest();
          Result applied = sandbox.apply(manifest);

          assertThat(applied.status()).isNotZero();
          assertThat(applied.stderr()).contains(field);
          assertThatThrownBy(() -> ManifestReader.read(manifest.getBytes(UTF_8), "bad"))
              .hasMessageContaining(field);
        });
  }
}
