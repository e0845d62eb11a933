package dev.rankwire.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** {@code minPods}, while nodes are lost and other jobs come and go. */
@FaultTest
record ElasticJobsTest(Cluster cluster, Sandbox sandbox) {
  private static final List<String> STRATEGIES = List.of("Recreate", "InPlace");

  /** The first attempt stops half way, so that no machine is quick enough to finish in it. */
  private static final String HEAT =
      """
      heat() { java -cp examples.jar dev.rankwire.examples.Heat 200 $1 /data/$FOLDER 50; }
      if [ $RANKWIRE_ATTEMPT = 1 ]; then heat 150 && echo half way && sleep 999; else heat 300; fi
      """;

  private static final String WATCHER =
      """
      import mpi.*;
      void main(String[] args) throws Exception {
        Termination termination = Termination.watch();
        MPI.Init(args);
        while (MPI.COMM_WORLD.getSize() == 1 && !termination.isRequested()) Thread.sleep(200);
        IO.println(termination.isRequested() ? "saved" : "grown");
        MPI.Finalize();
        System.exit(termination.isRequested() ? Termination.EXIT_STATUS : 0);
      }
      """;

  private TestJob elastic(String strategy, String script) {
    return new TestJob(cluster, sandbox, nameOf(strategy), script)
        .spec("pods: 2, minPods: 1, scheduling: {onePodPerNode: true}")
        .spec("failurePolicy: {restartStrategy: " + strategy + "}");
  }

  private static String nameOf(String strategy) {
    return strategy.toLowerCase(Locale.ROOT);
  }

  @Test
  void aJobShrinksAfterALostNodeAndFinishesFromItsCheckpoint() {
    String survivor = new Replicas(cluster).leader().getSpec().getNodeName();
    String victim =
        Cluster.WORKERS.stream().filter(node -> !node.equals(survivor)).findFirst().orElseThrow();
    String folder = "/shared/" + sandbox.name();
    allowHostAccess();
    cluster.exec(survivor, "mkdir -m 777 " + folder).orThrow();
    List<TestJob> jobs =
        STRATEGIES.stream()
            .map(
                strategy ->
                    elastic(strategy, "FOLDER=" + strategy + "; " + HEAT)
                        .spec("ranksPerPod: 2")
                        .pod("terminationGracePeriodSeconds: 1")
                        .pod("volumes: [{name: data, hostPath: {path: " + folder + "}}]")
                        .container("volumeMounts: [{name: data, mountPath: /data}]")
                        .apply())
            .toList();
    for (TestJob job : jobs) {
      assertThat(job.untilRunning(1).ranks()).isEqualTo(4);
      job.untilLogged("half way", 4);
    }

    cluster.stopNode(victim);
    try {
      for (TestJob job : jobs) {
        MpiJobStatus status = job.until(Phase.Succeeded);
        assertThat(status.ranks()).isEqualTo(2);
        assertThat(List.of(status.restarts(), status.disruptions())).containsOnly(1);
        assertThat(job.logs()).contains("resumed after step 150", Examples.HEAT_RESULT);
      }
    } finally {
      cluster.startNode(victim);
      cluster.exec(survivor, "rm -r " + folder);
    }
  }

  @Test
  void aJobTakesWhatAnotherLeavesAndGrowsWhenThatHasEnded() {
    allowHostAccess();
    // The rival takes a port of one node, which only the scheduler knows.
    TestJob rival =
        new TestJob(cluster, sandbox, "rival", TestJob.WAIT)
            .container(
                STRATEGIES.stream()
                    .map(ElasticJobsTest::portOf)
                    .collect(joining(", ", "ports: [", "]")))
            .apply();
    rival.untilRunning(1);
    List<TestJob> jobs =
        STRATEGIES.stream()
            .map(
                strategy ->
                    elastic(strategy, "")
                        .java(WATCHER)
                        .container("ports: [" + portOf(strategy) + "]")
                        .apply())
            .toList();
    jobs.forEach(job -> assertThat(job.untilRunning(2).ranks()).isEqualTo(1));
    Cluster.await("a placeholder of each job").until(() -> placeholders() == jobs.size());

    rival.release();

    for (TestJob job : jobs) {
      MpiJobStatus status = job.until(Phase.Succeeded);
      assertThat(status.ranks()).isEqualTo(2);
      assertThat(status.restarts()).isZero();
      assertThat(status.endedAttempts())
          .extracting(EndedAttempt::reason)
          .containsExactly("Shrinking", "Growing", "RanksSucceeded");
      job.untilLogged("grown", 2);
    }
    assertThat(sandbox.log(sandbox.podsByAttempt("recreate").get(2).getFirst())).contains("saved");
    assertThat(jobs.getLast().logs()).contains("saved");
    assertThat(placeholders()).isZero();
  }

  private static String portOf(String strategy) {
    return "{containerPort: %1$d, hostPort: %1$d}".formatted(4100 + STRATEGIES.indexOf(strategy));
  }

  private void allowHostAccess() {
    sandbox
        .kubectl("label", "namespace", sandbox.name(), "pod-security.kubernetes.io/enforce-")
        .orThrow();
  }

  private long placeholders() {
    return sandbox
        .kubectl("get", "pods", "-l", "rankwire.dev/placeholder", "-o", "name")
        .stdout()
        .lines()
        .count();
  }
}
