package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** What the API server and the operator make of a job's templates, labels and time to live. */
@ClusterTest
record JobFieldsTest(Cluster cluster, Sandbox sandbox) {
  private static ObjectNode treeOf(TestJob job) {
    return new KubernetesSerialization().unmarshal(job.manifest(), ObjectNode.class);
  }

  private static String memoryOf(Pod pod) {
    return pod.getSpec()
        .getContainers()
        .getFirst()
        .getResources()
        .getLimits()
        .get("memory")
        .toString();
  }

  private Result inPhase(String phase) {
    return sandbox.kubectl("get", "rwjob", "-o", "name", "--field-selector=status.phase=" + phase);
  }

  @Test
  void podZeroHasItsOwnTemplateAndTheFinishedJobIsSelectedAndThenDeleted() {
    TestJob job =
        new TestJob(cluster, sandbox, "led", Examples.SMALL_HEAT)
            .spec("pods: 2")
            .container("resources: {limits: {memory: 384Mi}}");
    ObjectNode manifest = treeOf(job);
    manifest
        .withObject("/metadata/labels")
        .put("team", "ocean")
        .put("kustomize.toolkit.fluxcd.io/name", "simulations");
    ObjectNode leader = manifest.withObject("/spec/template").deepCopy();
    manifest.withObject("/spec").set("leaderTemplate", leader);
    ObjectNode limits = leader.withObject("/spec/containers/0/resources/limits");
    limits.put("memory", "512Mi");
    sandbox.apply(manifest.toString()).orThrow();

    MpiJobStatus finished = job.until(Phase.Succeeded);
    assertThat(job.logs()).contains("matches the serial run");
    assertThat(job.pods()).extracting(JobFieldsTest::memoryOf).containsExactly("512Mi", "384Mi");
    assertThat(job.pods())
        .allSatisfy(
            pod ->
                assertThat(pod.getMetadata().getLabels())
                    .containsEntry("team", "ocean")
                    .doesNotContainKey("kustomize.toolkit.fluxcd.io/name"));
    if (cluster.isAtLeast(31)) {
      assertThat(inPhase("Succeeded").orThrow()).contains("/led");
      assertThat(inPhase("Running").orThrow()).isEmpty();
    } else {
      assertThat(inPhase("Succeeded").stderr()).contains("field label not supported");
    }

    limits.put("memory", "1Gi");
    assertThat(sandbox.apply(manifest.toString()).stderr()).contains("spec.runId");
    limits.put("memory", "512Mi");

    Instant completion = Instant.parse(finished.completionTime());
    long ttl = completion.until(Instant.now()).toSeconds() + 8;
    manifest.withObject("/spec").put("ttlSecondsAfterFinished", ttl);
    sandbox.apply(manifest.toString()).orThrow();
    Cluster.await("the job to be deleted").until(() -> sandbox.job("led") == null);
    assertThat(Instant.now()).isAfter(completion.plusSeconds(ttl));
    job.untilNoPods();
    assertThat(sandbox.kubectl("get", "events").orThrow()).contains("WouldRunAgain");
  }

  @Test
  void aFieldThatRankwireDoesNotKnowIsStoredAndLeftToTheApiServerToJudge() {
    TestJob job =
        new TestJob(cluster, sandbox, "newer", "true").container("future: {x: 1}").apply();

    MpiJobStatus refused = job.until(Phase.Failed);
    assertThat(refused.reason()).isEqualTo("InvalidSpec");
    assertThat(refused.message()).contains("unknown field \"spec.containers[0].future\"");
    assertThat(sandbox.apply(job.container("future: {x: 2}").manifest()).stderr())
        .contains("spec.runId");
  }
}
