package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each job's attempts append their numbers to one file, while a node's kubelet stands still. */
@FaultTest
record OneAttemptAtATimeTest(Cluster cluster, Sandbox sandbox) {
  private static final String TAINT = "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";

  /** It ignores SIGTERM, and so writes until its grace period is over. */
  private static final String WRITER =
      "trap '' TERM; while :; do echo $ATTEMPT >>/data/$JOB; sleep 0.5; done";

  private static final String CONTAINER =
      """
      volumeMounts: [{name: data, mountPath: /data}], env: [
        {name: ATTEMPT, valueFrom: {fieldRef: {fieldPath: "metadata.labels['rankwire.dev/attempt']"}}},
        {name: JOB, valueFrom: {fieldRef: {fieldPath: "metadata.labels['rankwire.dev/job']"}}}]""";

  @Test
  void theNextAttemptStartsOnlyOnEvidenceAndThenWhateverHoldsTheOldPod() {
    String leaders = new Replicas(cluster).leader().getSpec().getNodeName();
    String victim =
        Cluster.WORKERS.stream().filter(node -> !node.equals(leaders)).findFirst().orElseThrow();
    sandbox
        .kubectl("label", "namespace", sandbox.name(), "pod-security.kubernetes.io/enforce-")
        .orThrow();
    cluster.exec(leaders, "mkdir -m 777 " + folder()).orThrow();

    TestJob told = job("told", WRITER);
    TestJob removed = job("removed", WRITER);
    TestJob rerun = job("rerun", WRITER);
    // No agent can stop a second container.
    TestJob beyond = job("beyond", TestJob.WAIT).another("containers", WRITER);
    TestJob daring = job("daring", TestJob.WAIT).another("containers", WRITER);
    List<TestJob> jobs = List.of(told, removed, rerun, beyond, daring);
    cluster.kubectl("cordon", leaders).orThrow();
    try {
      jobs.forEach(TestJob::apply);
      sandbox.apply(kubeflowJob()).orThrow();
      jobs.forEach(job -> job.untilRunning(1));
      awaitWriter("kubeflow", 1);
    } finally {
      cluster.kubectl("uncordon", leaders).orThrow();
    }
    Pod worker = sandbox.pods("kubeflow").getLast();
    List<Pod> held = List.of(told.pods().getFirst(), beyond.pods().getFirst(), worker);

    cluster.pauseKubelet(victim);
    try {
      // Otherwise an attempt that starts before the node's loss shows could be placed there.
      cluster.kubectl("cordon", victim).orThrow();
      held.forEach(pod -> setFinalizers(pod, "[example.com/backup, rankwire.dev/outcome]"));
      Pod doomed = removed.pods().getFirst();
      cluster.client().resource(doomed).withGracePeriod(0).delete();
      setFinalizers(doomed, "null");
      rerun.spec("runId: again").apply();

      for (String job : List.of("removed", "rerun", "told", "kubeflow")) {
        awaitWriter(job, 2);
      }
      assertThat(sandbox.pods("kubeflow").getLast().getMetadata().getName())
          .startsWith(worker.getMetadata().getName() + "-");
      assertThat(sandbox.podsByAttempt("told")).as("the finalizer holds").containsKey(1);
      MpiJobStatus waiting = beyond.untilReason("StopUnconfirmed");
      assertThat(waiting.message()).contains("kubectl delete node " + victim, TAINT);

      daring.untilReason("StopUnconfirmed");
      daring.spec("failurePolicy: {assumeStoppedAfterSeconds: 0}").apply().untilRunning(2);
      Cluster.await("both of the daring job's attempts to write")
          .until(() -> String.join("", attemptsIn("daring")).contains("21"));
      Cluster.await("the other to go on waiting")
          .during(Duration.ofSeconds(10))
          .atMost(Duration.ofSeconds(20))
          .until(() -> beyond.status().attempt().number() == 1);

      cluster.stopNode(victim);
      cluster.kubectl("taint", "node", victim, TAINT).orThrow();
      awaitWriter("beyond", 2);
      for (String job : List.of("told", "removed", "rerun", "beyond", "kubeflow")) {
        assertThat(attemptsIn(job)).as(job).contains("1", "2").isSorted();
      }
    } finally {
      cluster.kubectl("taint", "node", victim, TAINT + "-");
      cluster.kubectl("uncordon", victim);
      held.forEach(pod -> setFinalizers(pod, "null"));
      sandbox.kubectl("delete", "rwjob,mpijobs.kubeflow.org", "--all");
      // Whether or not the test got as far as switching it off.
      Cluster.command("docker").with("kill", "rankwire-" + victim).run();
      cluster.startNode(victim);
      cluster.exec(leaders, "rm -r " + folder());
    }
  }

  private String folder() {
    return "/shared/" + sandbox.name();
  }

  private String podFields() {
    return "terminationGracePeriodSeconds: 5, volumes: [{name: data, hostPath: {path: %s}}]"
        .formatted(folder());
  }

  private TestJob job(String name, String script) {
    return new TestJob(cluster, sandbox, name, script).pod(podFields()).container(CONTAINER);
  }

  private String kubeflowJob() {
    return """
        apiVersion: kubeflow.org/v2beta1
        kind: MPIJob
        metadata: {name: kubeflow}
        spec:
          mpiReplicaSpecs: {
            Launcher: {template: {spec: {%1$s, containers: [
              {name: main, image: "rankwire/examples-mpich:dev", command: [sh, -c, "%2$s"], %3$s}]}}},
            Worker: {replicas: 1, template: {spec: {%1$s, containers: [
              {name: main, image: "rankwire/examples-mpich:dev"}]}}}}
        """
        .formatted(podFields(), WRITER, CONTAINER.replace('\n', ' '));
  }

  private void setFinalizers(Pod pod, String list) {
    String patch = "metadata: {finalizers: " + list + "}";
    sandbox.kubectl("patch", "pod", pod.getMetadata().getName(), "--type=merge", "-p", patch);
  }

  private List<String> attemptsIn(String job) {
    String file = folder() + "/" + job;
    return cluster.exec("node0", "uniq " + file).stdout().lines().toList();
  }

  private void awaitWriter(String job, int attempt) {
    Cluster.await("attempt " + attempt + " of " + job + " to write")
        .until(() -> attemptsIn(job).contains(Integer.toString(attempt)));
  }
}
