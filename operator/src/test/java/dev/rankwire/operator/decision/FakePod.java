package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A pod that a test moves through its life. */
final class FakePod {
  static final Duration GRACE = Duration.ofSeconds(30);
  static final PodOutcome SUCCESS =
      new PodOutcome(null, false, false, List.of("shm", "tcp"), List.of(), List.of());

  /** The attempt that created it, or 0 for a placeholder. */
  final int attempt;

  final int index;
  private final String name;

  /** What its agent is told of the attempt's size. */
  int pods;

  JobPod.Placement placement;
  JobPod.Activity activity = JobPod.Activity.ACTIVE;
  boolean deleted;
  boolean held = true;
  boolean forced;
  boolean foreignFinalizer;
  Instant agentStarted;
  JobPod.Exit exit;
  final List<JobPod.ContainerEnd> ended = new ArrayList<>();
  StatusReason disruption;
  StatusReason fault;
  StatusReason obstacle;

  FakePod(int attempt, int index) {
    this.attempt = attempt;
    this.index = index;
    name = "heat-" + attempt + "-" + index;
  }

  String name() {
    return name;
  }

  boolean isIn(AttemptStatus status) {
    return status != null && status.includes(attempt, index);
  }

  void place(Instant now) {
    placement = new JobPod.Placement("n" + index, now, JobPod.NodeState.REACHABLE);
    obstacle = null;
  }

  void succeed() {
    end(SUCCESS);
  }

  /** Ends as an agent does that has learnt of {@code failure}. */
  void fail(Failure failure) {
    end(outcomeOf(failure));
  }

  PodOutcome outcomeOf(Failure failure) {
    boolean here = failure.pod() == index;
    return new PodOutcome(
        failure,
        here,
        failure.kind() == Failure.Kind.TERMINATED,
        List.of(),
        List.of(),
        here ? List.of("last", "words") : List.of());
  }

  void end(PodOutcome outcome) {
    end(new JobPod.Exit(outcome.exitStatus(), false, outcome, ""));
  }

  void end(JobPod.Exit how) {
    endMain(how);
    activity = JobPod.Activity.FINISHED;
  }

  /** The ranks have succeeded and the main container has ended, while others may run on. */
  void endMain(int status) {
    endMain(new JobPod.Exit(status, false, SUCCESS, ""));
  }

  void endMain(JobPod.Exit how) {
    exit = how;
    endContainer("main", how.status());
  }

  void endContainer(String name, int status) {
    boolean told = deleted || activity == JobPod.Activity.STOPPING;
    ended.add(new JobPod.ContainerEnd(name, status, status == 0 ? "Completed" : "Error", told));
  }

  void delete() {
    deleted = true;
    disruption = requireNonNullElse(disruption, new StatusReason(Reason.PodDeleted, "was deleted"));
  }

  void loseNode() {
    setNode(JobPod.NodeState.LOST);
    disruption = new StatusReason(Reason.NodeLost, "was lost with its node");
  }

  void setNode(JobPod.NodeState state) {
    placement = new JobPod.Placement(placement.node(), placement.since(), state);
  }

  /** Whether the API server would have removed it. */
  boolean gone() {
    return deleted
        && !held
        && !foreignFinalizer
        && (forced || placement == null || activity == JobPod.Activity.FINISHED);
  }

  JobPod facts() {
    return new JobPod(
        name(),
        attempt,
        index,
        placement,
        activity,
        GRACE,
        deleted ? new JobPod.Deletion(forced, foreignFinalizer) : null,
        held,
        agentStarted,
        exit,
        "main",
        List.copyOf(ended),
        disruption,
        fault,
        obstacle);
  }
}
