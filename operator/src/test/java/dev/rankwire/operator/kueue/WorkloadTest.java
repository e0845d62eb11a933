package dev.rankwire.operator.kueue;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.kueue.JobWorkload.State;
import dev.rankwire.operator.pod.AttemptObjects;
import dev.rankwire.operator.pod.KueueMarks;
import dev.rankwire.operator.pod.PodSettings;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Workload as the operator writes it, reads it, and passes it on to pods. */
class WorkloadTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:01:40Z");
  private static final WorkloadTerms TERMS = new WorkloadTerms("main", null, null, false, true);
  private static final String LEADER =
      "leaderTemplate: {spec: {containers: [{name: main, command: [run]}]}}";

  private static ObjectNode yaml(String text) {
    return Jobs.YAML.unmarshal("---\n" + text, ObjectNode.class);
  }

  private static String condition(String type, String status, String reason) {
    return "{type: %s, status: '%s', reason: %s, message: why, lastTransitionTime: '2026-01-01T00:00:00Z'}"
        .formatted(type, status, reason);
  }

  private static ObjectNode evicted(String reason) {
    return yaml(
        "status: {accumulatedPastExecutionTimeSeconds: 7, admission: {podSetAssignments: []}, conditions: [%s, %s, %s]}"
            .formatted(
                condition("QuotaReserved", "True", "QuotaReserved"),
                condition("Admitted", "True", "Admitted"),
                condition("Evicted", "True", reason)));
  }

  private static WorkloadReading after(ObjectNode workload, WorkloadAction... actions) {
    for (WorkloadAction action : actions) {
      WorkloadStatus before = new WorkloadReading(workload).status();
      workload.withObjectProperty("status").setAll(WorkloadStatusPatch.of(before, action, "", NOW));
    }
    return new WorkloadReading(workload);
  }

  @ParameterizedTest
  @CsvSource({
    "Preempted, true",
    "NodeFailures, true",
    "PodsReadyTimeout, false",
    "Deactivated, false"
  })
  void releasingAddsUpTheTimeAndLeavesABackOffToKueue(String reason, boolean requeued) {
    assertThat(after(evicted(reason)).facts().state()).isEqualTo(State.EVICTED);
    WorkloadReading released = after(evicted(reason), WorkloadAction.RELEASE);

    assertThat(released.facts().state()).isEqualTo(State.PENDING);
    assertThat(released.status().admission()).isNull();
    assertThat(released.status().accumulatedPastExecutionTimeSeconds()).isEqualTo(107);
    assertThat(released.status().condition("Requeued", requeued).orElseThrow().getReason())
        .isEqualTo(reason);
  }

  @ParameterizedTest
  @CsvSource({"Preempted, true", "PodsReadyTimeout, false"})
  void suspendingAndResumingDoesNotCutABackOffShort(String reason, boolean requeued) {
    ObjectNode workload = evicted(reason);
    assertThat(after(workload, WorkloadAction.RELEASE, WorkloadAction.HOLD).facts().state())
        .isEqualTo(State.ON_HOLD);
    WorkloadReading resumed = after(workload, WorkloadAction.RESUME);

    assertThat(resumed.facts().state()).isEqualTo(State.PENDING);
    assertThat(resumed.status().holds("Requeued")).isEqualTo(requeued);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''             | nominalQuota: 4                    | true
          ''             | nominalQuota: 3                    | false
          cohortName: c, | nominalQuota: 1                    | true
          cohortName: c, | nominalQuota: 0                    | false
          cohortName: c, | nominalQuota: 0, borrowingLimit: 4 | true
          cohortName: c, | nominalQuota: 1, borrowingLimit: 2 | false
          """)
  void aQueueOffersItsQuotaAndWhatItMayBorrow(String cohort, String quota, boolean hasFour) {
    JsonNode spec =
        yaml(
            "{%s resourceGroups: [{flavors: [{name: f, resources: [{name: rdma, %s}]}]}]}"
                .formatted(cohort, quota));
    assertThat(QueueOffer.of(spec, _ -> Flavor.PLAIN).has("rdma", 4)).isEqualTo(hasFour);
  }

  private static AttemptObjects objects(MpiJob job) {
    return new AttemptObjects(
        job.getMetadata(),
        JobDescription.of(job),
        AttemptStatus.opened(1, NOW, false, List.of(), false),
        new PodSettings("distribution", "Never", List.of(), "server:1", Jobs.RDMA_DEFAULTS, null));
  }

  private static JsonNode podSets(String fields) {
    MpiJob job = Jobs.resource("heat", fields);
    return WorkloadSpec.of(JobDescription.of(job), TERMS, null, objects(job)::pod).get("podSets");
  }

  private static Pod admittedPod(String fields, int index, boolean hasTopology) {
    MpiJob job = Jobs.resource("heat", fields);
    JobWorkload workload =
        new JobWorkload(
            "w",
            TERMS,
            State.ADMITTED,
            null,
            false,
            Map.of("ranks", new JobWorkload.Assignment(3, List.of(), hasTopology, List.of())));
    return new QueueView(
            new QueueRequest("w", "main", null, null),
            QueueOffer.NOTHING,
            workload,
            Map.of(),
            List.of(),
            null)
        .admit(objects(job).pod(index), JobDescription.of(job), index);
  }

  @Test
  void onlyTheLastPodSetMayBeAdmittedInPart() {
    JsonNode podSets = podSets("pods: 8, minPods: 3, " + LEADER);
    assertThat(
            podSets
                .valueStream()
                .map(it -> it.get("name").asText() + it.get("count") + "," + it.get("minCount")))
        .containsExactly("leader1,null", "ranks7,2");
  }

  @Test
  void twoRolesInOneDomainShareANumberingAndOtherwiseTheSecondHasAnOffset() {
    String offset = "kueue.x-k8s.io/pod-index-offset";
    String inOneRack = "pods: 4, scheduling: {topologyKey: rack}, " + LEADER;
    assertThat(podSets(inOneRack).findValues("topologyRequest"))
        .hasSize(2)
        .containsOnly(
            yaml("{podIndexLabel: rankwire.dev/index, required: rack, podSetGroupName: job}"));
    assertThat(admittedPod(inOneRack, 1, true).getMetadata().getAnnotations())
        .doesNotContainKey(offset);
    assertThat(admittedPod("pods: 4, " + LEADER, 1, true).getMetadata().getAnnotations())
        .containsEntry(offset, "1");
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 2"})
  void theTopologyGateIsLeftToKueueOnlyIfItHasAssignedPlaces(boolean hasTopology, int removed) {
    Pod pod = admittedPod("pods: 3", 0, hasTopology);
    pod.getSpec()
        .setSchedulingGates(
            Stream.of("kueue.x-k8s.io/admission", KueueMarks.TOPOLOGY_GATE, "example.org/own")
                .map(PodSchedulingGate::new)
                .toList());
    assertThat(KueueMarks.gatesToRemove(pod)).hasSize(removed).contains("kueue.x-k8s.io/admission");
  }

  @Test
  void aQueueNamedByTheTemplateIsTheJobsAndNotThePods() {
    String fields =
        "template: {metadata: {labels: {kueue.x-k8s.io/queue-name: own}}, spec: {containers: [{command: [run]}]}}";
    MpiJob job = Jobs.resource("heat", fields);
    assertThat(QueueRequest.namedQueue(job.getMetadata(), JobDescription.of(job))).contains("own");
    assertThat(admittedPod(fields, 0, false).getMetadata().getLabels())
        .doesNotContainKey("kueue.x-k8s.io/queue-name");
  }
}
