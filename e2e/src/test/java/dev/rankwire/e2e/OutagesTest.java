package dev.rankwire.e2e;

import static dev.rankwire.e2e.Replicas.SYSTEM;
import static dev.rankwire.e2e.Replicas.restarts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Jobs outlast the loss of a node and of the operator. */
@ClusterTest
@Isolated
record OutagesTest(Cluster cluster, Sandbox sandbox) {
  /** Its ranks first talk to each other, and so first ask for addresses, once they are released. */
  private static final String LATE_TALKER =
      """
      import mpi.*;
      void main(String[] args) throws Exception {
        MPI.Init(args);
        IO.println("waiting");
        while (!Files.exists(Path.of("/dev/shm/go"))) Thread.sleep(200);
        int[] sum = {1};
        MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
        IO.println("the sum is " + sum[0]);
        MPI.Finalize();
      }
      """;

  private static final String LATE_SPAWNER = "python3 /examples/family.py /dev/shm/go";

  private Replicas operator() {
    return new Replicas(cluster);
  }

  private TestJob job(String name) {
    return new TestJob(cluster, sandbox, name, TestJob.WAIT);
  }

  @Test
  void aKilledNodeEndsTheAttemptAndTheJobRunsElsewhere() {
    // The node to kill is one without the leader, whose loss is the other test's subject.
    String victim =
        Cluster.WORKERS.stream()
            .filter(node -> !node.equals(operator().leader().getSpec().getNodeName()))
            .findFirst()
            .orElseThrow();
    String spread =
        "topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {rankwire.dev/job: spread}}}]";
    TestJob job =
        job("spread").spec("pods: 2").pod("terminationGracePeriodSeconds: 1, " + spread).apply();
    job.untilRunning(1);
    assertThat(job.pods()).extracting(pod -> pod.getSpec().getNodeName()).contains(victim);

    cluster.stopNode(victim);
    try {
      MpiJobStatus status = job.untilRunning(2);
      assertThat(status.failure().node()).isEqualTo(victim);
      assertThat(status.disruptions()).isEqualTo(1);
      job.release();
      job.until(Phase.Succeeded);
    } finally {
      cluster.startNode(victim);
    }
  }

  @Test
  void jobsInEveryStateOutlastTwoMinutesUninstalledAndThenAnUpgrade() {
    TestJob running = job("running").spec("pods: 2").apply();
    TestJob finishing = job("finishing").java(LATE_TALKER).spec("pods: 2").apply();
    List<TestJob> spawning =
        Stream.of(4, 5)
            .map(v -> OpenMpiJobsTest.job(cluster, sandbox, v, "late", LATE_SPAWNER).apply())
            .toList();
    TestJob deleted = job("deleted").apply();
    TestJob wiring =
        job("wiring")
            .container("command: [hostname]")
            .spec("pods: 2")
            .another("initContainers", TestJob.WAIT)
            .apply();
    List.of(running, finishing, deleted).forEach(job -> job.untilRunning(1));
    finishing.untilLogged("waiting", 2);
    spawning.forEach(job -> job.untilRunning(1));
    spawning.forEach(job -> job.untilLogged("sharing 2", 1));
    letStart(wiring.pods().getFirst());

    String values = cluster.helm("get", "values", "rankwire", "-n", SYSTEM, "-o", "json").orThrow();
    Instant down = Instant.now();
    try (Sandbox elsewhere = new Sandbox(cluster)) {
      TestJob outsider = new TestJob(cluster, elsewhere, "outsider", "true").spec("suspend: true");
      try {
        cluster.helm("uninstall", "rankwire", "-n", SYSTEM).orThrow();
        Cluster.await("the operator to stop").until(() -> operator().pods().isEmpty());
        letStart(wiring.pods().getLast());
        sandbox.kubectl("delete", "rwjob", "deleted").orThrow();
        finishing.release();
        finishing.untilPodsFinish();
        assertThat(finishing.logs()).contains("the sum is 2");
        finishing.pods().forEach(pod -> cluster.client().resource(pod).delete());
        for (TestJob job : spawning) {
          job.release();
          job.untilPodsFinish();
          assertThat(job.logs()).contains("size 6 sum 15");
        }
        Cluster.await("two minutes to pass")
            .until(() -> Instant.now().isAfter(down.plus(Duration.ofMinutes(2))));

        // The operator comes back for this namespace alone, with no rights in any other.
        outsider.apply();
        install(values, "--set", "operator.watchNamespace=" + sandbox.name());
        assertThat(finishing.until(Phase.Succeeded).attempt().number()).isEqualTo(1);
        assertThat(wiring.until(Phase.Succeeded).attempt().number()).isEqualTo(1);
        spawning.forEach(job -> assertThat(job.until(Phase.Succeeded).attempt().number()).isOne());
        finishing.untilNoPods();
        deleted.untilNoPods();
        assertThat(outsider.status().observedGeneration()).isEqualTo(-1);
        assertThat(elsewhere.kubectl("auth", "can-i", "list", "pods", ChartTest.OPERATOR).stdout())
            .startsWith("no");
      } finally {
        install(values);
      }
      outsider.until(Phase.Suspended);
    }

    // A replica that loses the lease must stop serving, or agents would be split between two.
    Pod deposed = operator().leader();
    cluster
        .kubectl(
            "patch",
            "lease",
            "rankwire-operator",
            "-n",
            SYSTEM,
            "-p",
            "{\"spec\":{\"holderIdentity\":\"another\",\"leaseDurationSeconds\":5}}")
        .orThrow();
    Cluster.await("the deposed leader to restart")
        .until(() -> restarts(cluster.client().resource(deposed).require()) > restarts(deposed));
    running.release();
    assertThat(running.until(Phase.Succeeded).attempt().number()).isEqualTo(1);
    assertThat(operator().metrics()).containsPattern("rankwire_jobs\\{phase=\"Succeeded\"} [1-9]");
  }

  /** Ends the init container that holds the pod back, and waits for the agent to start. */
  private void letStart(Pod pod) {
    Cluster.await("the init container to be told")
        .until(
            () -> {
              sandbox.kubectl(
                  "exec", pod.getMetadata().getName(), "-c", "other", "--", "touch", "/dev/shm/go");
              return !"Pending"
                  .equals(cluster.client().resource(pod).require().getStatus().getPhase());
            });
  }

  private void install(String values, String... flags) {
    Cluster.command("helm")
        .with("upgrade", "--install", "rankwire", "charts/rankwire", "-n", SYSTEM)
        .with("--reset-values", "--values", "-", "--force-conflicts", "--wait", "--timeout", "8m")
        .with(flags)
        .stdin(values)
        .run()
        .orThrow();
  }
}
