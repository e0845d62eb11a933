package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.PodSetStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.Lifecycle;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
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
    if (draft.retryTime != null && !draft.hasCome(draft.retryTime)) {
      draft.watch(draft.retryTime);
      return;
    }
    if (draft.retryTime != null && !PartialPlacement.isItsTurn(seen, draft, draft.retryTime)) {
      draft.recheckAt(draft.now.plus(StartUp.WAITING_RECHECK));
      return;
    }
    Optional<JobPod> lingering =
        seen.pods().stream().filter(pod -> isInTheWay(seen, draft, pod)).findFirst();
    if (lingering.isPresent() || (draft.attempt != null && !draft.attempt.hasStopped(draft.now))) {
      StopEvidence.whatEndsTheWait(seen, draft)
          .or(() -> lingering.filter(pod -> isSlowToStop(draft, pod)).map(NextAttempt::waitingFor))
          .ifPresent(wait -> draft.enter(draft.phase, wait));
      return;
    }
    if (draft.awaitsAdmission) {
      return;
    }
    int last =
        seen.pods().stream()
            .mapToInt(JobPod::attempt)
            .reduce(draft.attempt == null ? 0 : draft.attempt.number(), Math::max);
    if (draft.attempt != null && draft.attempt.keepsPods()) {
      InPlaceRestart.open(seen, draft, last + 1);
    } else {
      draft.open(withNewPods(seen, draft, last + 1));
    }
  }

  private static AttemptStatus withNewPods(Observation seen, StatusDraft draft, int number) {
    boolean namesTaken =
        seen.pods().stream().anyMatch(pod -> seen.job().reusesPodName(pod.index()));
    RdmaChoice rdma = RdmaChoice.of(seen);
    AttemptStatus attempt =
        AttemptStatus.opened(number, draft.now, rdma.attach(), rdma.warnings(), namesTaken);
    Lifecycle lifecycle = seen.job().lifecycle();
    return lifecycle.restartsInPlace() || lifecycle.minPods() != null
        ? attempt.withPodSet(
            PodSetStatus.allNew(number, AttemptSize.next(seen, draft, rdma.attach(), 0)))
        : attempt;
  }

  /** Until a pod has had its grace period, the status says why its attempt ended instead. */
  private static boolean isSlowToStop(StatusDraft draft, JobPod lingering) {
    return draft.retryTime == null || draft.hasCome(draft.retryTime.plus(lingering.gracePeriod()));
  }

  private static StatusReason waitingFor(JobPod pod) {
    return new StatusReason(
        Reason.OldPodsStopping,
        "waiting for the kubelet to stop %s, of attempt %d".formatted(pod.title(), pod.attempt()));
  }

  /** A pod whose name is wanted is waited for too, unless it is there to stay. */
  private static boolean isInTheWay(Observation seen, StatusDraft draft, JobPod pod) {
    if (InPlaceRestart.isReady(seen, draft, pod)) {
      return false;
    }
    boolean stays =
        pod.deletion() == null
            ? AttemptHistory.keeps(seen, draft, pod)
            : pod.deletion().foreignFinalizer();
    return StopEvidence.mayRun(pod, draft.attempt, draft.now)
        || (seen.job().reusesPodName(pod.index()) && !stays);
  }
}
