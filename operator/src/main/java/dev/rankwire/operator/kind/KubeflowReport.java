package dev.rankwire.operator.kind;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.FailureStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.kubeflow.KubeflowSpec;
import dev.rankwire.crds.kubeflow.KubeflowStatus;
import dev.rankwire.crds.kubeflow.StoredStatus;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.decision.StopEvidence;
import dev.rankwire.operator.pod.JobPod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Says a decision's status in Kubeflow's words, which Kueue, pipelines and scripts read. */
final class KubeflowReport {
  static final String NOT_HONOURED = "rankwire.dev/FieldsNotHonoured";

  private final KubeflowStatus before;
  private final MpiJobStatus status;
  private final Observation seen;
  private final Phase phase;
  private final List<KubeflowStatus.JobCondition> conditions = new ArrayList<>();

  private KubeflowReport(KubeflowStatus before, MpiJobStatus status, Observation seen) {
    this.before = before;
    this.status = status;
    this.seen = seen;
    phase = requireNonNull(status.phase());
  }

  static KubeflowStatus of(KubeflowStatus before, MpiJobStatus status, Observation seen) {
    KubeflowReport report = new KubeflowReport(before, status, seen);
    return new KubeflowStatus(
        report.conditions(),
        Map.of(KubeflowSpec.LAUNCHER, report.launcher(), KubeflowSpec.WORKER, report.workers()),
        status.phase() == Phase.Suspended ? null : status.startTime(),
        status.completionTime());
  }

  /** Many clients take the last condition for the job's state, so the order matters. */
  private List<KubeflowStatus.JobCondition> conditions() {
    add(StoredStatus.CONDITION, true, String.valueOf(status.reason()), StoredStatus.encode(status));
    List<String> notes = seen.job().rules().notHonoured();
    if (!notes.isEmpty()) {
      add(NOT_HONOURED, true, "FieldNotHonoured", String.join("\n", notes));
    }
    if (phase != Phase.Suspended && before.condition("Suspended").isPresent()) {
      add("Suspended", false, "MPIJobResumed", "the job has been resumed");
    }
    if (phase == Phase.Suspended
        || (phase != Phase.Running && before.condition("Running").isPresent())) {
      add("Running", false, "MPIJob" + phase, "the job is not running");
    }
    add("Created", true, "MPIJobCreated", "Rankwire has taken the job");
    String message = String.valueOf(status.message());
    switch (phase) {
      case Pending, Starting, Restarting -> {}
      case Running, Suspended, Succeeded -> add(phase.name(), true, "MPIJob" + phase, message);
      case Failed ->
          add(
              phase.name(),
              true,
              outOfAttempts() ? "BackoffLimitExceeded" : String.valueOf(status.reason()),
              message);
    }
    return conditions;
  }

  private void add(String type, boolean holds, String reason, String message) {
    String value = holds ? "True" : "False";
    String now = seen.now().toString();
    Optional<KubeflowStatus.JobCondition> unchanged =
        before.condition(type).filter(old -> value.equals(old.status()));
    conditions.add(
        unchanged
            .filter(old -> reason.equals(old.reason()) && message.equals(old.message()))
            .orElseGet(
                () ->
                    new KubeflowStatus.JobCondition(
                        type,
                        value,
                        reason,
                        message,
                        now,
                        unchanged
                            .map(KubeflowStatus.JobCondition::lastTransitionTime)
                            .orElse(now))));
  }

  private boolean outOfAttempts() {
    FailureStatus failure = status.failure();
    return phase == Phase.Failed && failure != null && failure.reason().equals(status.reason());
  }

  /** The launcher stands for the job, so its counts outlast its pods. */
  private KubeflowStatus.ReplicaStatus launcher() {
    return new KubeflowStatus.ReplicaStatus(
        count(pod -> pod.index() == 0 && runs(pod)),
        phase == Phase.Succeeded ? 1 : 0,
        status.restarts() - status.disruptions() + (phase == Phase.Failed ? 1 : 0));
  }

  private KubeflowStatus.ReplicaStatus workers() {
    return new KubeflowStatus.ReplicaStatus(
        count(pod -> pod.index() > 0 && runs(pod)),
        count(pod -> pod.index() > 0 && phase == Phase.Succeeded && hasEnded(pod)),
        count(pod -> pod.index() > 0 && phase == Phase.Failed && hasEnded(pod)));
  }

  /** A pod that is stopping counts, because Kueue gives its quota away once none is active. */
  private boolean runs(JobPod pod) {
    return pod.agentStarted() != null && StopEvidence.mayRun(pod, status.attempt(), seen.now());
  }

  /** Pods of earlier attempts stay for their logs, and are not counted. */
  private boolean hasEnded(JobPod pod) {
    return pod.exit() != null
        && status.attempt() != null
        && status.attempt().number() == pod.attempt();
  }

  private int count(Predicate<JobPod> test) {
    return (int) seen.pods().stream().filter(test).count();
  }
}
