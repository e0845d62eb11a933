package dev.rankwire.e2e;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods that share one node's address, host name and /dev/shm still each run their own ranks. */
@ClusterTest
record HostNetworkTest(Cluster cluster, Sandbox sandbox) {
  private static final String ON_ONE_NODE =
      "hostNetwork: true, hostIPC: true, nodeSelector: {kubernetes.io/hostname: node1}";
  private static final String RESULT = Examples.PI_RESULT + " (4 ranks on 2 hosts)";

  /** Only its PID namespace tells such a pod from the others. */
  private static final String WHERE = "readlink /proc/self/ns/pid";

  @BeforeEach
  void admitHostNamespaces() {
    cluster
        .kubectl(
            "label",
            "--overwrite",
            "namespace/" + sandbox.name(),
            "pod-security.kubernetes.io/enforce=privileged")
        .orThrow();
  }

  private static String image(String library) {
    return "rankwire/examples-" + library + ":dev";
  }

  private static Map<String, Long> processesByPod(String log) {
    return log.lines()
        .filter(line -> line.startsWith("pid:"))
        .collect(groupingBy(line -> line, counting()));
  }

  private String run(TestJob job, String launch) {
    job.pod(ON_ONE_NODE).spec("pods: 2, ranksPerPod: 2, launch: " + launch).apply();
    job.until(Phase.Succeeded);
    return job.logs();
  }

  @ParameterizedTest
  @ValueSource(strings = {"openmpi", "mpich"})
  void mpirunAndMpiexecFillEachPodsSlots(String library) {
    String script =
        "set -e; mpirun %1$s; rankwire mpiexec %1$s; mpirun /examples/pi".formatted(WHERE);
    String log =
        run(
            new TestJob(cluster, sandbox, "shared", script)
                .container("image: '" + image(library) + "'"),
            "Mpirun");
    assertThat(log).contains(RESULT);
    assertThat(processesByPod(log).values()).containsExactly(4L, 4L);
  }

  @ParameterizedTest
  @CsvSource({"OpenMPI, openmpi", "MPICH, mpich"})
  void kubeflowsLauncherRunsNoRankOfTheWorkersBesideIt(String implementation, String library) {
    String script = "%1$s; mpirun %1$s; mpirun /examples/pi".formatted(WHERE);
    sandbox
        .apply(
            """
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {name: shared}
      spec:
        slotsPerWorker: 2
        mpiImplementation: %1$s
        runPolicy: {backoffLimit: 0}
        mpiReplicaSpecs:
          Launcher:
            template:
              spec: {%3$s, containers: [{name: main, image: '%2$s', command: [sh, -ec, '%4$s']}]}
          Worker:
            replicas: 2
            template:
              spec: {%3$s, containers: [{name: main, image: '%2$s'}]}
      """
                .formatted(implementation, image(library), ON_ONE_NODE, script))
        .orThrow();
    String phase =
        Cluster.await("the launcher to end")
            .until(
                () ->
                    sandbox.pods("shared").stream()
                        .map(pod -> pod.getStatus().getPhase())
                        .findFirst()
                        .orElse(""),
                found -> found.matches("Succeeded|Failed"));

    String log = sandbox.logs("shared");
    assertThat(phase).as(log).isEqualTo("Succeeded");
    assertThat(log).contains(RESULT);
    assertThat(processesByPod(log).values()).containsExactlyInAnyOrder(1L, 2L, 2L);
  }

  @Test
  void ranksOfMpichStartDirectly() {
    TestJob job =
        new TestJob(cluster, sandbox, "shared", "exec /examples/pi")
            .container("image: '" + image("mpich") + "'");
    assertThat(run(job, "PMI")).contains(RESULT);
  }

  @Test
  void javaRanksShareMemoryOnlyInsideTheirPod() {
    String source =
        """
        import mpi.*;
        void main(String[] args) throws Exception {
          MPI.Init(args);
          int[] sum = {1};
          MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
          Comm pod = MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
          IO.println(pod.getSize() + " of " + sum[0]);
          MPI.Finalize();
        }
        """;
    assertThat(run(new TestJob(cluster, sandbox, "shared", "").java(source), "PMI").lines())
        .filteredOn("2 of 4"::equals)
        .hasSize(4);
  }
}
