package dev.rankwire.cli.why;

import static dev.rankwire.cli.cluster.Views.job;
import static dev.rankwire.cli.cluster.Views.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.cli.cluster.JobView;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatusExplanationTest {
  private static List<String> account(JobView view, Event... events) {
    return new StatusExplanation(view, _ -> List.of(events), " -n sea").lines();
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
  void aStatusOfAnOlderSpecIsNotBelieved() {
    JobView view = job("phase: Succeeded");
    view.job().getMetadata().setGeneration(2L);
    assertThat(account(view).getFirst()).contains("waits for the operator");
  }
}
