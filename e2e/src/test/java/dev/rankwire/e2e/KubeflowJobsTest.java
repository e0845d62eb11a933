package dev.rankwire.e2e;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.KubeflowStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Manifests in the ways that they are written for Kubeflow, on images with no ssh or sshd. */
@ClusterTest
record KubeflowJobsTest(Cluster cluster, Sandbox sandbox) {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final String PI = "pi is about 3.14159";
  private static final String RESTRICTED_POD =
      "securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}";
  private static final String RESTRICTED_CONTAINER =
      "securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}";
  private static final String ONE_WORKER_PER_NODE =
      """
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {training.kubeflow.org/job-role: worker}}
      """;

  @Test
  void aScriptWaitsOnSshAndItsWorkersAreProbedAndReadBashrc() throws IOException {
    apply("script");
    await("script", "Running");
    await(
        "script",
        "ready in every pod",
        status ->
            status.replicaStatuses().values().stream()
                        .mapToInt(KubeflowStatus.ReplicaStatus::active)
                        .sum()
                    == 3
                && sandbox.pods("script").stream().allMatch(Readiness::isPodReady));
    assertThat(workers("script"))
        .extracting(pod -> pod.getMetadata().getName())
        .containsExactly("script-worker-0", "script-worker-1");
    assertOnTwoNodes("script");
    sandbox.kubectl("exec", launcher("script"), "--", "touch", "/dev/shm/go");

    KubeflowStatus status = await("script", "Succeeded");
    assertThat(status.replicaStatuses().get("Launcher").succeeded()).isEqualTo(1);
    assertThat(status.condition("rankwire.dev/FieldsNotHonoured").orElseThrow().message())
        .startsWith("spec.sshAuthMountPath:");
    assertThat(log("script"))
        .contains(
            "script-worker-0.script." + sandbox.name() + ".svc slots=2\n",
            "script-worker-0 has from-bashrc\n",
            "script-worker-1 has from-bashrc\n",
            PI,
            "(3 ranks on 2 hosts)");
  }

  @Test
  void argumentsRunUnderTheEntrypointOnceTheWorkersHavePreparedThemselves() throws IOException {
    apply("entrypoint");
    await("entrypoint", "Succeeded");
    assertOnTwoNodes("entrypoint");
    assertThat(log("entrypoint"))
        .contains(
            "prepared entrypoint-worker-0",
            "prepared entrypoint-worker-1",
            PI,
            "(2 ranks on 2 hosts)");
    assertThat(sandbox.kubectl("logs", launcher("entrypoint"), "-c", "wait").orThrow())
        .contains("entrypoint-worker-1.entrypoint." + sandbox.name() + ".svc\n");
  }

  @Test
  void aQueueEditsAndResumesAJobWhoseWorkersHaveNoCommand() throws IOException {
    apply("queued");
    assertThat(await("queued", "Suspended").conditions().getFirst().message())
        .contains("spec.runPolicy.suspend is true");
    assertThat(sandbox.pods("queued")).isEmpty();
    String admission =
        """
        spec:
          runPolicy: {suspend: false}
          mpiReplicaSpecs: {Launcher: {template: {spec: {nodeSelector: {kubernetes.io/hostname: node2}}}}}
        """;
    sandbox.kubectl("patch", "mpijob/queued", "--type=merge", "-p", admission).orThrow();

    await("queued", "Succeeded");
    sandbox.kubectl("wait", "--for=condition=Succeeded", "mpijob/queued").orThrow();
    assertThat(log("queued")).contains(PI, "(2 ranks on 2 hosts)");
    Cluster.await("cleanPodPolicy to remove the workers").until(() -> workers("queued").isEmpty());
    assertThat(sandbox.pods("queued"))
        .extracting(pod -> pod.getSpec().getNodeName())
        .containsExactly("node2");
  }

  @Test
  void aFailingJobIsRetriedAndAnotherControllersIsLeftAlone() throws IOException {
    apply("failing");
    KubeflowStatus status = await("failing", "Failed");
    assertThat(status.conditions().getLast().reason()).isEqualTo("BackoffLimitExceeded");
    assertThat(status.conditions().getLast().message()).contains("failing-launcher-", "status 7");
    assertThat(status.replicaStatuses().get("Launcher").failed()).isEqualTo(2);
    Cluster.await("the time to live to remove the pods")
        .until(() -> sandbox.pods("failing").isEmpty());

    assertThat(job("elsewhere")).isEqualTo(KubeflowStatus.NONE);
    assertThat(sandbox.pods("elsewhere")).isEmpty();
  }

  @Test
  void aFailedLaunchersLogStaysAndOnlyTheLaunchersContainersAreAwaited() throws IOException {
    apply("uploader");
    await(
        "uploader",
        "waiting for the uploader",
        status ->
            status
                .condition("Running")
                .filter(running -> running.message().contains("container uploader"))
                .isPresent());
    assertThat(workers("uploader"))
        .extracting(pod -> pod.getMetadata().getName())
        .containsExactly("uploader-worker-0");
    sandbox.kubectl("exec", launcher("uploader"), "-c", "uploader", "--", "touch", "/dev/shm/go");

    await("uploader", "Succeeded");
    assertThat(log("uploader")).contains("attempt 1", "attempt 2");
    assertThat(sandbox.kubectl("logs", launcher("uploader"), "-c", "uploader").orThrow())
        .isEqualTo("UPLOADED\n");
    Cluster.await("the worker's monitor to be stopped")
        .until(() -> workers("uploader").getFirst().getStatus().getPhase().equals("Failed"));
  }

  /** Adds what the sandbox's Pod Security level asks for, and keeps the workers apart. */
  private void apply(String name) throws IOException {
    String text =
        Files.readString(
            Command.CHECKOUT.resolve("e2e/src/test/resources/kubeflow/" + name + ".yaml"));
    StringBuilder manifest = new StringBuilder();
    for (String document : text.split("\n---\n", -1)) {
      ObjectNode object = fields(document);
      for (Map.Entry<String, JsonNode> replicas : object.at("/spec/mpiReplicaSpecs").properties()) {
        ObjectNode pod = replicas.getValue().withObject("/template/spec");
        pod.setAll(fields(RESTRICTED_POD));
        if (replicas.getKey().equals("Worker")) {
          pod.setAll(fields(ONE_WORKER_PER_NODE));
        }
        pod.findParents("image")
            .forEach(container -> ((ObjectNode) container).setAll(fields(RESTRICTED_CONTAINER)));
      }
      manifest.append(object).append('\n');
    }
    sandbox.apply(manifest.toString()).orThrow();
  }

  private static ObjectNode fields(String yaml) {
    return YAML.unmarshal(yaml, ObjectNode.class);
  }

  private KubeflowStatus job(String name) {
    KubeflowJob job =
        cluster
            .client()
            .resources(KubeflowJob.class)
            .inNamespace(sandbox.name())
            .withName(name)
            .require();
    return requireNonNullElse(job.getStatus(), KubeflowStatus.NONE);
  }

  private KubeflowStatus await(String name, String condition) {
    return await(name, condition, status -> status.holds(condition));
  }

  /** Fails at once if the job ends otherwise. */
  private KubeflowStatus await(String name, String what, Predicate<KubeflowStatus> test) {
    KubeflowStatus status =
        Cluster.await(name + " to be " + what)
            .until(() -> job(name), it -> test.test(it) || it.completionTime() != null);
    assertThat(status).matches(test, what);
    return status;
  }

  private List<Pod> workers(String job) {
    return sandbox.pods(job).stream()
        .filter(
            pod ->
                "worker"
                    .equals(pod.getMetadata().getLabels().get("training.kubeflow.org/job-role")))
        .toList();
  }

  private String launcher(String job) {
    return sandbox.pods(job).getFirst().getMetadata().getName();
  }

  private String log(String job) {
    String selector =
        "training.kubeflow.org/job-role=launcher,training.kubeflow.org/job-name=" + job;
    return sandbox.kubectl("logs", "-l", selector, "--tail=-1").orThrow();
  }

  private void assertOnTwoNodes(String job) {
    assertThat(workers(job))
        .extracting(pod -> pod.getSpec().getNodeName())
        .containsExactlyInAnyOrderElementsOf(Cluster.WORKERS);
  }
}
