package dev.rankwire.operator.pod;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodReadingTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:01:00Z");

  private static JobPod read(String status, Node node) {
    String pod =
        """
        metadata: {name: p, labels: {rankwire.dev/attempt: '1'}, annotations: {rankwire.dev/main-container: main}}
        spec:
          nodeName: n1
          initContainers: [{name: fetch}, {name: side, restartPolicy: Always}]
          containers: [{name: injected}, {name: main}]
        status: {%s}
        """
            .formatted(status);
    return NodeReading.apply(PodReading.of(Jobs.YAML.unmarshal(pod, Pod.class)), node, NOW);
  }

  private static String reason(StatusReason statusReason) {
    return statusReason == null ? null : statusReason.reason().name();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          phase: Running | | |
          phase: Running, conditions: [{type: DisruptionTarget, status: "True"}] | | |
          phase: Failed, conditions: [{type: DisruptionTarget, status: "True"}] | PodDisrupted | |
          phase: Failed, conditions: [{type: TerminationTarget, status: "True"}] | PodDisrupted | |
          phase: Failed, reason: UnexpectedAdmissionError | PodDisrupted | |
          phase: Failed, reason: Evicted, message: The node was low on memory | PodDisrupted | |
          phase: Failed, containerStatuses: [{name: main, state: {terminated: {exitCode: 255, reason: Unknown}}}] | PodDisrupted | |
          phase: Failed, containerStatuses: [{name: main, state: {terminated: {exitCode: 1}}}] | | |
          phase: Failed, containerStatuses: [{name: main, state: {terminated: {exitCode: 0}}}, {name: injected, state: {terminated: {exitCode: 255, reason: Unknown}}}] | PodDisrupted | |
          phase: Failed, reason: Evicted, message: Container main exceeded its local ephemeral storage limit | | OutOfDisk |
          phase: Failed, reason: DeadlineExceeded | | PodDeadlineExceeded |
          phase: Failed, initContainerStatuses: [{name: fetch, state: {terminated: {exitCode: 2}}}] | | InitContainerFailed |
          initContainerStatuses: [{name: side, state: {terminated: {exitCode: 2}}}] | | |
          containerStatuses: [{name: main, state: {waiting: {reason: PodInitializing}}}] | | |
          containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}] | | | ImageUnavailable
          containerStatuses: [{name: main, state: {waiting: {reason: CreateContainerConfigError}}}] | | | ContainerCannotStart
          """)
  void tellsTheClustersDoingFromThePodsOwn(
      String status, String disruption, String fault, String obstacle) {
    JobPod pod = read(status, null);

    assertThat(reason(pod.disruption())).isEqualTo(disruption);
    assertThat(reason(pod.fault())).isEqualTo(fault);
    assertThat(reason(pod.obstacle())).isEqualTo(obstacle);
  }

  @ParameterizedTest
  @CsvSource({"True, 00, false", "Unknown, 59, true", "False, 50, false", "False, 10, true"})
  void aNodeIsLostWhenItIsSilentOrStaysNotReady(String ready, String sinceSecond, boolean lost) {

    assertThat(
            read(
                    "",
                    Jobs.YAML.unmarshal(
                        "status: {conditions: [{type: Ready, status: '%s', lastTransitionTime: '2026-01-01T00:00:%sZ'}]}"
                            .formatted(ready, sinceSecond),
                        Node.class))
                .onLostNode())
        .isEqualTo(lost);
  }

  @ParameterizedTest
  @CsvSource({"True, REACHABLE", "False, OUT_OF_SERVICE", "Unknown, OUT_OF_SERVICE"})
  void theOutOfServiceTaintCountsOnANodeThatIsNotReady(String ready, JobPod.NodeState state) {
    Node node =
        Jobs.YAML.unmarshal(
            "spec: {taints: [{key: node.kubernetes.io/out-of-service}]}\nstatus: {conditions: [{type: Ready, status: '%s'}]}"
                .formatted(ready),
            Node.class);

    assertThat(read("", node).placement().state()).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          phase: Succeeded | false | false
          phase: Failed, reason: Evicted | false | true
          conditions: [{type: DisruptionTarget, status: "True", lastTransitionTime: "2026-01-01T00:09:59Z"}] | false | true
          conditions: [{type: DisruptionTarget, status: "True", lastTransitionTime: "2026-01-01T00:10:30Z"}] | false | true
          conditions: [{type: DisruptionTarget, status: "True", lastTransitionTime: "2026-01-01T00:11:00Z"}] | false | false
          """)
  void aContainerThatEndedAroundADisruptionMayHaveBeenStopped(
      String status, boolean early, boolean late) {
    String ends =
        """
        , containerStatuses: [\
        {name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-01T00:00:00Z"}}},\
        {name: injected, state: {terminated: {exitCode: 0, finishedAt: "2026-01-01T00:10:00Z"}}}]""";

    assertThat(read(status + ends, null).ended())
        .extracting(JobPod.ContainerEnd::interrupted)
        .containsExactly(early, late);
  }

  @Test
  void aPodWhoseOtherContainerRunsOnIsStillActive() {
    JobPod pod =
        read(
            "containerStatuses: [{name: injected, state: {running: {}}}, {name: main, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]",
            null);

    assertThat(pod.activity()).isEqualTo(JobPod.Activity.ACTIVE);
    assertThat(pod.exit()).isEqualTo(new JobPod.Exit(137, true, null, ""));
  }
}
