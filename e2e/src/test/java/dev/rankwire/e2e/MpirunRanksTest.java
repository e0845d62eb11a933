package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Rankwire does for ranks that mpirun has started, in pods with no added capability. */
@FaultTest
record MpirunRanksTest(Cluster cluster, Sandbox sandbox) {
  private TestJob start(String library, String name, String command) {
    return new TestJob(cluster, sandbox, name, command)
        .container("image: 'rankwire/examples-" + library + ":dev'")
        .spec("launch: Mpirun, pods: 2, backoffLimit: 0, scheduling: {onePodPerNode: true}")
        .apply();
  }

  /** A drain evicts the pods of a node, and mpirun is in the first. */
  @ParameterizedTest
  @CsvSource({"openmpi,0", "mpich,1"})
  void everyRankHasTenSecondsToSaveWhenAPodIsEvicted(String library, int evicted) {
    TestJob job = start(library, "save", "mpirun /examples/troubled save 10");
    job.untilRunning(1);
    job.untilLogged("is ready", 2);
    List<Pod> pods = job.pods();
    expectBothToSave(pods.getFirst(), pods.get(evicted));
    assertThat(job.untilRunning(2).disruptions()).isOne();
  }

  @Test
  void aKubeflowJobsRanksAreSeenAndSave() {
    String template =
        """
        {spec: {securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, \
        containers: [{name: main, image: 'rankwire/examples-openmpi:dev', %s \
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]}}\
        """;
    sandbox
        .apply(
            """
            apiVersion: kubeflow.org/v2beta1
            kind: MPIJob
            metadata: {name: save}
            spec:
              mpiReplicaSpecs:
                Launcher: {template: %s}
                Worker: {replicas: 2, template: %s}
            """
                .formatted(
                    template.formatted(
                        "command: [mpirun, --bind-to, none, /examples/troubled, save, '10'],"),
                    template.formatted("")))
        .orThrow();
    Cluster.await("both ranks to be ready")
        .ignoreExceptions()
        .until(
            () -> sandbox.log(sandbox.pods("save").getFirst()).split("is ready", -1).length == 3);
    List<Pod> pods = sandbox.pods("save");

    assertThat(
            Command.of("cli/target/distribution/bin/rankwire", "-n", sandbox.name())
                .with("why", "mpijob/save")
                .run()
                .orThrow())
        .containsPattern("ranks 0-1 are outside MPI, .*at save \\(troubled\\.c:\\d+\\)");
    expectBothToSave(pods.getFirst(), pods.getLast());
  }

  /** Python finalizes as it exits, so rank 0 ends well at the same moment. */
  @Test
  void aPythonErrorIsBlamedOnItsRankAndPod() {
    TestJob job =
        start(
            "openmpi",
            "error",
            "mpirun python3 -c 'from mpi4py import MPI; print(1 / (1 - MPI.COMM_WORLD.rank))'");
    MpiJobStatus status = job.until(Phase.Failed);

    assertThat(status.failure().rank()).isOne();
    assertThat(status.failure().pod()).isEqualTo(job.pods().getLast().getMetadata().getName());
    assertThat(status.failure().output())
        .contains("ZeroDivisionError")
        .doesNotContain("mpirun detected");
  }

  private void expectBothToSave(Pod first, Pod evicted) {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    try (LogWatch _ = cluster.client().pods().resource(first).inContainer("main").watchLog(log)) {
      assertThat(cluster.client().pods().resource(evicted).evict()).isTrue();
      Cluster.await("both ranks to save")
          .untilAsserted(
              () ->
                  assertThat(log.toString(UTF_8)).contains("rank 0 has saved", "rank 1 has saved"));
    }
  }
}
