package dev.rankwire.operator.decision;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.RdmaMode;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps partly placed jobs from blocking each other where no gang scheduler does: such an attempt
 * ends uncounted, and younger jobs give way sooner than older ones.
 */
public final class PartialPlacement {

  private static final Duration CONTESTED_TIMEOUT = Duration.ofSeconds(10);

  /** Long enough for a younger job to give way, and for an autoscaler to notice the pods. */
  private static final Duration PLACEMENT_TIMEOUT = Duration.ofMinutes(1);

  private static final Duration RETRY_DELAY = Duration.ofSeconds(15);
  private static final Duration OVERSIZED_RETRY_DELAY = Duration.ofMinutes(1);

  /** The older job may wait for other nodes than this one, so it is not waited for without end. */
  private static final Duration LONGEST_WAIT_FOR_OLDER_JOB = Duration.ofMinutes(2);

  private PartialPlacement() {}

  /** Whether a job with this status could run, and waits for room that other jobs may hold. */
  public static boolean waitsForCapacity(@Nullable MpiJobStatus status) {
    return status != null
        && status.phase() == Phase.Pending
        && Set.of(Reason.Unschedulable, Reason.WaitingForTurn, Reason.QuotaExceeded)
            .contains(Reason.of(status.reason()));
  }

  /** Whether {@code waiting}, which waits for room, may wait for some that {@code job} holds. */
  public static boolean isRival(
      ObjectMeta waiting, @Nullable MpiJobStatus itsStatus, ObjectMeta job) {
    boolean awaitsQuota =
        itsStatus != null && Reason.of(itsStatus.reason()) == Reason.QuotaExceeded;
    return !waiting.getUid().equals(job.getUid())
        && (waiting.getNamespace().equals(job.getNamespace()) || !awaitsQuota);
  }

  static void apply(Observation seen, StatusDraft draft, List<JobPod> pods, boolean couldFit) {
    Optional<Instant> lastProgress =
        pods.stream()
            .map(JobPod::placement)
            .filter(Objects::nonNull)
            .map(JobPod.Placement::since)
            .max(Comparator.naturalOrder());
    Observation.ClusterCapacity cluster = seen.cluster();
    boolean contested = couldFit ? cluster.olderJobWaits() : cluster.otherJobWaits();
    // An autoscaler needs minutes for an RDMA node, and adds it only while the pods are there.
    boolean awaitsAutoscaler =
        seen.job().rdma().mode() == RdmaMode.Required && !cluster.otherJobWaits();
    if (cluster.admittedAsAWhole() || awaitsAutoscaler || lastProgress.isEmpty()) {
      return;
    }
    Instant deadline = lastProgress.get().plus(contested ? CONTESTED_TIMEOUT : PLACEMENT_TIMEOUT);
    draft.watch(deadline);
    if (!draft.hasCome(deadline)) {
      return;
    }
    draft.endAttempt(
        new StatusReason(
            Reason.PodsGivenBack, "gave its pods back: " + draft.statusReason.message()));
    draft.retryTime = draft.now.plus(couldFit ? RETRY_DELAY : OVERSIZED_RETRY_DELAY);
    draft.recheckAt(draft.retryTime);
    draft.enter(
        Phase.Pending,
        new StatusReason(
            draft.statusReason.reason() == Reason.Unschedulable
                ? Reason.WaitingForTurn
                : draft.statusReason.reason(),
            "gave its pods back and will try again: " + draft.statusReason.message()));
  }

  /** Whether a job whose {@code retryTime} has come may try again. */
  static boolean isItsTurn(Observation seen, StatusDraft draft, Instant retryTime) {
    return draft.phase != Phase.Pending
        || !seen.cluster().olderJobWaits()
        || draft.hasCome(retryTime.plus(LONGEST_WAIT_FOR_OLDER_JOB));
  }
}
