package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.Remark;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.time.Instant;
import java.util.List;

/** A pod that a test moves through its life. */
final class FakePod {
  final int attempt;
  final int index;
  JobPod.Placement placement;
  JobPod.Activity activity = JobPod.Activity.ACTIVE;
  Instant deleteBy;
  boolean held = true;
  boolean forced;
  Instant agentStarted;
  JobPod.Exit exit;
  Remark disruption;
  Remark fault;
  Remark obstacle;

  FakePod(int attempt, int index) {
    this.attempt = attempt;
    this.index = index;
  }

  String name() {
    return "heat-" + attempt + "-" + index;
  }

  void place(Instant now) {
    placement = new JobPod.Placement("n" + index, now, false);
    obstacle = null;
  }

  void succeed() {
    end(new PodOutcome(null, false, false, List.of("shm", "tcp"), List.of(), List.of()));
  }

  /** Ends as an agent does that has learnt of {@code failure}. */
  void fail(Failure failure) {
    boolean here = failure.pod() == index;
    end(
        new PodOutcome(
            failure,
            here,
            failure.kind() == Failure.Kind.TERMINATED,
            List.of(),
            List.of(),
            here ? List.of("last", "words") : List.of()));
  }

  void end(PodOutcome outcome) {
    end(new JobPod.Exit(outcome.exitStatus(), false, outcome, ""));
  }

  void end(JobPod.Exit how) {
    exit = how;
    activity = JobPod.Activity.FINISHED;
  }

  void delete(Instant now) {
    deleteBy = requireNonNullElse(deleteBy, now.plusSeconds(30));
    disruption = requireNonNullElse(disruption, new Remark("PodDeleted", "was deleted"));
  }

  void loseNode() {
    placement = new JobPod.Placement(placement.node(), placement.since(), true);
    disruption = new Remark("NodeLost", "was lost with its node");
  }

  /** Whether the API server would have removed it. */
  boolean gone() {
    return deleteBy != null
        && !held
        && (forced || placement == null || activity == JobPod.Activity.FINISHED);
  }

  JobPod facts() {
    return new JobPod(
        name(),
        attempt,
        index,
        placement,
        activity,
        deleteBy,
        held,
        agentStarted,
        exit,
        disruption,
        fault,
        obstacle);
  }
}
