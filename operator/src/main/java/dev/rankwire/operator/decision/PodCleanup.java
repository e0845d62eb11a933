package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.JobPod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What becomes of the pods of attempts that have ended. */
final class PodCleanup {
  private PodCleanup() {}

  static List<Decision.PodChange> changes(Observation seen, StatusDraft draft) {
    List<Decision.PodChange> changes = new ArrayList<>();
    for (JobPod pod : seen.pods()) {
      AttemptStatus latest =
          draft.attempt != null && pod.isIn(draft.attempt) ? draft.attempt : null;
      if ((latest != null && latest.live())
          || InPlaceRestart.holds(seen, draft, pod)
          || Resizing.holds(draft, pod)) {
        continue;
      }
      Decision.Action action =
          stays(pod, latest != null, seen, draft) ? stop(pod) : remove(pod, draft);
      if (action != null) {
        changes.add(new Decision.PodChange(pod.name(), action));
      }

      // Until then, the pod is the evidence.
      if (pod.hasFinalizer() && (latest == null || latest.hasStopped(draft.now))) {
        changes.add(new Decision.PodChange(pod.name(), Decision.Action.RELEASE));
      }
    }
    return changes;
  }

  /** A node becomes lost with the passing of time alone, and its taints send the job no event. */
  static void watchStoppingPods(Observation seen, StatusDraft draft) {
    AttemptStatus live = draft.liveAttempt();
    for (JobPod pod : seen.pods()) {
      boolean stopping =
          StopEvidence.mayRun(pod, draft.attempt, draft.now)
              || (pod.deletion() != null && !pod.deletion().forced());
      if (stopping && (live == null || !pod.isIn(live)) && !Resizing.holds(draft, pod)) {
        draft.recheckAt(draft.now.plus(StopEvidence.RECHECK));
      }
    }
  }

  private static boolean stays(JobPod pod, boolean latest, Observation seen, StatusDraft draft) {
    if (draft.completionTime == null) {
      return AttemptHistory.keeps(seen, draft, pod);
    }
    boolean finished = pod.activity() == JobPod.Activity.FINISHED && pod.deletion() == null;
    return !AttemptHistory.hasExpired(seen, draft)
        && !isCleanedUp(pod, seen, draft)
        && (latest ? finished || pod.canKeepLog() : AttemptHistory.keeps(seen, draft, pod));
  }

  private static boolean isCleanedUp(JobPod pod, Observation seen, StatusDraft draft) {

    boolean failedItself =
        draft.phase == Phase.Failed
            && draft.failure != null
            && pod.name().equals(draft.failure.pod());
    return seen.job().rules().cleansUp(pod.index(), failedItself);
  }

  /** A finished pod holds no CPU, memory or device, and no queue's admission. */
  private static Decision.@Nullable Action stop(JobPod pod) {
    return pod.activity() == JobPod.Activity.ACTIVE && pod.fault() == null
        ? Decision.Action.STOP
        : null;
  }

  private static Decision.@Nullable Action remove(JobPod pod, StatusDraft draft) {
    if (pod.deletion() == null) {
      return Decision.Action.DELETE;
    }
    return pod.onLostNode()
            && !pod.deletion().forced()
            && !StopEvidence.mayRun(pod, draft.attempt, draft.now)
        ? Decision.Action.FORCE_DELETE
        : null;
  }
}
