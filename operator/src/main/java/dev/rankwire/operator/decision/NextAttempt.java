package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.Remark;
import java.util.List;
import java.util.Optional;

/** Opens an attempt once the back-off is over and no pod of an earlier one can still run. */
final class NextAttempt {
  private NextAttempt() {}

  static void apply(Observation seen, StatusDraft draft) {
    if (draft.phase == Phase.Suspended || draft.liveAttempt() != null) {
      return;
    }
    // The end of one attempt is written before the next opens, so that each has its own write.
    if (draft.attempt != null
        && seen.status() != null
        && !draft.attempt.equals(seen.status().attempt())) {
      draft.recheckAt(draft.now);
      return;
    }
    if (draft.retryTime != null
        && !(draft.hasCome(draft.retryTime) && GiveBack.isItsTurn(seen, draft, draft.retryTime))) {
      return;
    }
    // Kubeflow's pod names are the same in every attempt, so even a finished pod is in the way.
    boolean reusesNames = seen.job().kubeflow() != null;
    Optional<JobPod> lingering =
        seen.pods().stream()
            .filter(pod -> reusesNames || pod.activity() != JobPod.Activity.FINISHED)
            .findFirst();
    if (lingering.isPresent()) {
      if (draft.retryTime == null) {
        draft.enter(
            Phase.Pending,
            new Remark("OldPodsStopping", "waiting for an earlier attempt's pods to stop"));
      }
      return;
    }
    int last =
        seen.pods().stream()
            .mapToInt(JobPod::attempt)
            .reduce(draft.attempt == null ? 0 : draft.attempt.number(), Math::max);
    RdmaChoice rdma = RdmaChoice.of(seen);
    draft.attempt =
        AttemptStatus.opened(last + 1, draft.now, rdma.attach(), rdma.warnings(), false);
    draft.transports = List.of();
    draft.retryTime = null;
  }
}
