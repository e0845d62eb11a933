package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.QueueStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.kueue.JobWorkload;
import dev.rankwire.operator.kueue.QueueRequest;
import dev.rankwire.operator.kueue.QueueView;
import dev.rankwire.operator.pod.QuotaDemand;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a job may start: a run in a queue has pods only while its Workload is admitted. An attempt
 * that the queue ends is not a restart.
 */
final class Queueing {
  /** A change of the Workload wakes the job. One of its queue or its namespace's quota does not. */
  private static final Duration RECHECK = Duration.ofSeconds(30);

  private Queueing() {}

  static void apply(Observation seen, StatusDraft draft) {
    QueueView queue = seen.queue();
    QueueRequest request = queue.request();
    if (request == null || draft.phase == Phase.Suspended || draft.isSettling()) {
      return;
    }
    QueueStatus before = draft.queue;
    if (before == null && isUnderWay(seen, draft.liveAttempt())) {
      return;
    }
    boolean evicted = before != null && draft.liveAttempt() != null && !queue.isAdmitted();
    draft.queue =
        new QueueStatus(
            request.queue(),
            request.workload(),
            (before == null ? 0 : before.evictions()) + (evicted ? 1 : 0));
    if (queue.isAdmitted()) {
      return;
    }
    draft.awaitsAdmission = true;
    StatusReason why = evicted ? whyEvicted(queue, request) : whyWaiting(seen, request);
    draft.endAttempt(why);
    if (draft.retryTime == null || draft.hasCome(draft.retryTime)) {
      draft.retryTime = null;
      draft.enter(Phase.Pending, why);
      draft.recheckAt(
          draft.now.plus(why.reason() == Reason.Queued ? RECHECK : StartUp.WAITING_RECHECK));
    }
  }

  /** Whether the job would make no use of an admission, so that its quota should go to others. */
  static boolean isOnHold(Observation seen, StatusDraft draft) {
    boolean cannotBeComplete =
        draft.phase == Phase.Pending
            && draft.retryTime != null
            && !draft.hasCome(draft.retryTime)
            && draft.statusReason.reason() != Reason.WaitingForTurn;
    return draft.phase == Phase.Suspended
        || cannotBeComplete
        || (draft.awaitsAdmission && beyondResourceQuota(seen).isPresent());
  }

  /** No pod is scheduled before all exist, so one that is refused leaves no node half taken. */
  static List<Decision.PodChange> podsToUngate(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    if (attempt == null || !seen.queue().isAdmitted() || !seen.absentFrom(attempt).isEmpty()) {
      return List.of();
    }
    return seen.pods().stream()
        .filter(pod -> pod.isIn(attempt) || Resizing.holds(draft, pod))
        .filter(pod -> pod.obstacle() != null && pod.obstacle().reason() == Reason.Admitted)
        .map(pod -> new Decision.PodChange(pod.name(), Decision.Action.UNGATE))
        .toList();
  }

  /** An attempt that has all its pods from before the queue applied is left to run. */
  private static boolean isUnderWay(Observation seen, @Nullable AttemptStatus live) {
    return live != null
        && (live.stage() != AttemptStatus.Stage.Creating || seen.absentFrom(live).isEmpty());
  }

  private static StatusReason whyEvicted(QueueView queue, QueueRequest request) {
    JobWorkload workload = queue.workload();
    if (workload == null) {
      return new StatusReason(Reason.Evicted, "its Workload " + request.workload() + " is gone");
    }
    return workload.why().reason() == Reason.Deactivated
        ? deactivated(workload)
        : new StatusReason(
            Reason.Evicted, quoting("evicted from queue " + request.queue(), workload));
  }

  private static StatusReason whyWaiting(Observation seen, QueueRequest request) {
    QueueView queue = seen.queue();
    JobWorkload workload = queue.workload();
    Optional<QuotaDemand.Excess> excess = beyondResourceQuota(seen);
    if (excess.isPresent()) {
      return new StatusReason(Reason.QuotaExceeded, excess.get().message());
    }
    if (queue.refusal() != null) {
      return new StatusReason(Reason.CreationRefused, queue.refusal().message());
    }
    String waiting = "waiting to be admitted by queue " + request.queue();
    if (workload == null) {
      return new StatusReason(Reason.Queued, waiting);
    }
    return switch (workload.why().reason()) {
      case Deactivated -> deactivated(workload);
      case Evicted -> whyEvicted(queue, request);
      default -> new StatusReason(Reason.Queued, quoting(waiting, workload));
    };
  }

  private static StatusReason deactivated(JobWorkload workload) {
    return new StatusReason(
        Reason.Deactivated,
        quoting(
            "waiting for spec.active of Workload " + workload.name() + " to be true", workload));
  }

  private static String quoting(String ours, JobWorkload workload) {
    String said = workload.why().message();
    return said.isEmpty() ? ours : ours + ". Kueue says: " + said;
  }

  /** What other pods use is left out, since admitting this job may preempt them. */
  private static Optional<QuotaDemand.Excess> beyondResourceQuota(Observation seen) {
    return QuotaDemand.of(seen.cluster().namespace(), seen.job().smallest(), 0).beyondTheLimit();
  }
}
