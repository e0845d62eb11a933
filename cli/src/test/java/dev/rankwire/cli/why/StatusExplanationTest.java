package dev.rankwire.cli.why;

import static dev.rankwire.cli.cluster.Views.job;
import static dev.rankwire.cli.cluster.Views.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.cli.cluster.JobView;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusExplanationTest {
  private static List<String> account(JobView view, Event... events) {
    return new StatusExplanation(view, _ -> List.of(events), "bound"::equals, " -n sea").lines();
  }

  private static Event warning(String reason, String message) {
    return new EventBuilder().withType("Warning").withReason(reason).withMessage(message).build();
  }

  @Test
  void whatOnlyAPodsEventsKnowIsShownUnlessItIsOver() {
    JobView starting =
        job(
            "phase: Starting, reason: PodsStarting, message: starting",
            pod(1, "waiting: {reason: PodInitializing}"));
    assertThat(
            account(
                starting,
                warning("FailedMount", "no configmap grid"),
                warning("FailedScheduling", "no room")))
        .containsExactly(
            "heat is starting: starting",
            "  PodInitializing: 1 of 1 pod, such as heat-0",
            "    no configmap grid");
    Event pulling = new EventBuilder().withType("Normal").withReason("Pulling").build();
    assertThat(account(starting, warning("FailedMount", "no configmap grid"), pulling)).hasSize(2);
  }

  @Test
  void aFailureComesWithItsOutputAndTheNextCommand() {
    assertThat(
            account(
                job(
                    "phase: Failed, reason: RankFailed, message: boom, failure: {message: boom, output: \"a\\nb\"}")))
        .containsExactly(
            "heat has failed: boom",
            "Its last output:",
            "  | a",
            "  | b",
            "For all the output: rankwire logs heat -n sea");
  }

  @Test
  void earlierAttemptsComeWithTheirCausesAndTheWayToTheirLogs() {
    JobView view =
        job(
            """
            phase: Succeeded, message: done, attempt: {number: 3, stage: Ended}, endedAttempts: [
              {number: 1, reason: RankFailed, message: boom, logsKept: true},
              {number: 2, reason: NodeLost, message: n1 is gone, logsKept: false},
              {number: 3, reason: RanksSucceeded, message: done, logsKept: true}]
            """);

    assertThat(account(view))
        .containsExactly(
            "heat has succeeded: done",
            "Attempt 1 ended (RankFailed): boom",
            "  Its output: rankwire logs heat --attempt 1 -n sea",
            "Attempt 2 ended (NodeLost): n1 is gone");
  }

  @Test
  void thePodsThatAnEarlierAttemptLeftAreNotTheNewOnes() {
    JobView view =
        job(
            "phase: Pending, message: creating, attempt: {number: 2, stage: Creating}",
            pod(1, "terminated: {exitCode: 3, reason: Error}"));

    assertThat(account(view)).containsExactly("heat is pending: creating");
  }

  @Test
  void aClaimWithNoVolumeIsNamed() {
    Pod pod = pod(1, "");
    pod.getSpec().setNodeName(null);
    for (String claim : List.of("bound", "data")) {
      pod.getSpec()
          .getVolumes()
          .add(new VolumeBuilder().withNewPersistentVolumeClaim(claim, false).build());
    }

    assertThat(
            account(job("phase: Pending, reason: Unschedulable, message: waiting", pod)).getLast())
        .startsWith("Its claim data does not exist")
        .endsWith("kubectl describe pvc data -n sea");
  }

  @Test
  void aSecondContainersFailureComesWithTheCommandForItsLog() {
    Pod pod = pod(1, "terminated: {exitCode: 0}");
    pod.getStatus()
        .getContainerStatuses()
        .add(
            new ContainerStatusBuilder()
                .withName("upload")
                .withNewState()
                .withNewTerminated()
                .withExitCode(4)
                .withReason("Error")
                .endTerminated()
                .endState()
                .build());
    JobView view =
        job(
            "phase: Failed, reason: ContainerFailed, message: boom, failure: {message: boom, pod: heat-0}",
            pod);

    assertThat(account(view).getLast()).endsWith("kubectl logs heat-0 -n sea --all-containers");
    assertThat(view.pods().getFirst().state()).isEqualTo("Error (upload: 4)");
  }

  @Test
  void aStatusOfAnOlderSpecIsNotBelieved() {
    JobView view = job("phase: Succeeded");
    view.job().getMetadata().setGeneration(2L);
    assertThat(account(view).getFirst()).contains("waits for the operator");
  }
}
