package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Open MPI 4.1 and 5.0 by direct launch, on two nodes, with no account and a read-only root. */
@FaultTest
record OpenMpiJobsTest(Cluster cluster, Sandbox sandbox) {
  static TestJob job(Cluster cluster, Sandbox sandbox, int version, String name, String command) {
    String library = version == 5 ? "/opt/openmpi5/lib" : "/usr/lib";
    return new TestJob(cluster, sandbox, name + version, "exec " + command)
        .container("image: 'rankwire/examples-openmpi:dev'")
        .container("env: [{name: LD_LIBRARY_PATH, value: " + library + "}]")
        .spec("pods: 2, ranksPerPod: 2, backoffLimit: 0, scheduling: {onePodPerNode: true}");
  }

  private TestJob start(int version, String name, String command) {
    return job(cluster, sandbox, version, name, command).apply();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void programsInCAndPythonSpawn(int version) {
    TestJob job =
        start(version, "spawn", "sh -ec '/examples/spawn; exec python3 /examples/family.py'");
    job.until(Phase.Succeeded);

    assertThat(job.logs().lines())
        .contains("size 7 sum 21", "Open MPI " + version + " sharing 2", "size 6 sum 15");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void anAbortAndACrashNameTheirRank(int version) {
    for (String trouble : List.of("abort", "crash")) {
      TestJob job = start(version, trouble, "/examples/troubled " + trouble);
      MpiJobStatus status = job.until(Phase.Failed);

      assertThat(status.failure().rank()).isEqualTo(3);
      assertThat(status.failure().exitCode()).isEqualTo(trouble.equals("abort") ? 42 : 139);
      assertThat(status.failure().pod()).isEqualTo(job.pods().getLast().getMetadata().getName());
    }
  }

  /** A drain evicts the pods of a node. */
  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void everyRankHasTenSecondsToSaveWhenAPodIsEvicted(int version) {
    TestJob job = start(version, "save", "/examples/troubled save 10");
    job.untilRunning(1);
    job.untilLogged("is ready", 4);
    List<Pod> pods = job.pods();
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    ByteArrayOutputStream evicted = new ByteArrayOutputStream();
    try (LogWatch _ = follow(pods.getFirst(), kept);
        LogWatch _ = follow(pods.getLast(), evicted)) {
      assertThat(cluster.client().pods().resource(pods.getLast()).evict()).isTrue();

      Cluster.await("every rank to save")
          .untilAsserted(
              () ->
                  assertThat((kept.toString(UTF_8) + evicted.toString(UTF_8)).lines())
                      .filteredOn(line -> line.endsWith("has saved"))
                      .hasSize(4));
    }
    assertThat(job.untilRunning(2).disruptions()).isOne();
  }

  private LogWatch follow(Pod pod, ByteArrayOutputStream log) {
    return cluster.client().pods().resource(pod).inContainer("main").watchLog(log);
  }
}
