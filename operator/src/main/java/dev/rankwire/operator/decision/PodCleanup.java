package dev.rankwire.operator.decision;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.job.KubeflowTraits;
import dev.rankwire.operator.pod.JobPod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What becomes of the pods of attempts that have ended, and {@code spec.podRetentionSeconds}. */
final class PodCleanup {
  /** Past its grace period, a pod on a lost node has stopped by itself: its links are broken. */
  private static final Duration LOST_NODE_MARGIN = Duration.ofSeconds(5);

  private PodCleanup() {}

  static List<Decision.PodChange> changes(Observation seen, StatusDraft draft) {
    List<Decision.PodChange> changes = new ArrayList<>();
    for (JobPod pod : seen.pods()) {
      boolean latest = draft.attempt != null && draft.attempt.number() == pod.attempt();
      if (latest && draft.liveAttempt() != null) {
        continue;
      }
      Decision.Action action =
          latest && isRetained(seen, draft) && !isCleanedAway(pod, seen, draft)
              ? retain(pod, draft)
              : remove(pod, draft);
      if (action != null) {
        changes.add(new Decision.PodChange(pod.name(), action));
      }
      if (pod.held()) {
        changes.add(new Decision.PodChange(pod.name(), Decision.Action.RELEASE));
      }
    }
    return changes;
  }

  private static boolean isRetained(Observation seen, StatusDraft draft) {
    Duration retention = seen.job().lifecycle().podRetention();
    return draft.completionTime != null
        && (retention == null || !draft.hasCome(draft.completionTime.plus(retention)));
  }

  /** Kubeflow's {@code cleanPodPolicy}. */
  private static boolean isCleanedAway(JobPod pod, Observation seen, StatusDraft draft) {
    KubeflowTraits kubeflow = seen.job().kubeflow();
    boolean failedItself =
        draft.phase == Phase.Failed
            && draft.failure != null
            && pod.name().equals(draft.failure.pod());
    return kubeflow != null && kubeflow.cleansAway(pod.index(), failedItself);
  }

  /** A finished job keeps the pods that have logs, but nothing in them may go on running. */
  private static Decision.@Nullable Action retain(JobPod pod, StatusDraft draft) {
    if (pod.activity() == JobPod.Activity.FINISHED && pod.deleteBy() == null) {
      return null;
    }
    boolean hasLog = pod.agentStarted() != null || pod.fault() != null;
    if (!hasLog || pod.deleteBy() != null || pod.onLostNode()) {
      return remove(pod, draft);
    }
    return pod.activity() == JobPod.Activity.ACTIVE && pod.fault() == null
        ? Decision.Action.STOP
        : null;
  }

  private static Decision.@Nullable Action remove(JobPod pod, StatusDraft draft) {
    if (pod.deleteBy() == null) {
      return Decision.Action.DELETE;
    }
    if (pod.activity() == JobPod.Activity.FINISHED && !pod.onLostNode()) {
      return null;
    }
    // A node that says "not ready" becomes lost with the passing of time alone.
    draft.recheckAt(draft.now.plus(LOST_NODE_MARGIN));
    return pod.onLostNode() && draft.hasCome(pod.deleteBy().plus(LOST_NODE_MARGIN))
        ? Decision.Action.FORCE_DELETE
        : null;
  }
}
