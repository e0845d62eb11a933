package dev.rankwire.operator.decision;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.RdmaMode;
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
  static final String UNSCHEDULABLE = "Unschedulable";

  private static final String WAITING_FOR_TURN = "WaitingForTurn";
  private static final String QUOTA_EXCEEDED = "QuotaExceeded";
  private static final Duration CONTESTED_PATIENCE = Duration.ofSeconds(10);

  /** Long enough for a younger job to give way, and for an autoscaler to notice the pods. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final Duration RETRY_DELAY = Duration.ofSeconds(15);
  private static final Duration OVERSIZED_RETRY_DELAY = Duration.ofMinutes(1);

  /** The older job may wait for other nodes than this one, so it is not waited for without end. */
  private static final Duration LONGEST_DEFERENCE = Duration.ofMinutes(2);

  private PartialPlacement() {}

  /** Whether a job with this status could run, and waits for room that other jobs may hold. */
  public static boolean waitsForRoom(@Nullable MpiJobStatus status) {
    return status != null
        && status.phase() == Phase.Pending
        && Set.of(UNSCHEDULABLE, WAITING_FOR_TURN, QUOTA_EXCEEDED)
            .contains(String.valueOf(status.reason()));
  }

  /** Whether {@code waiting}, which waits for room, may wait for some that {@code job} holds. */
  public static boolean isRival(
      ObjectMeta waiting, @Nullable MpiJobStatus itsStatus, ObjectMeta job) {
    boolean awaitsQuota = itsStatus != null && QUOTA_EXCEEDED.equals(itsStatus.reason());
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
    Observation.ClusterCapacity room = seen.room();
    boolean contested = couldFit ? room.olderJobWaits() : room.otherJobWaits();
    // An autoscaler needs minutes for an RDMA node, and adds it only while the pods are there.
    boolean awaitsAutoscaler =
        seen.job().rdma().mode() == RdmaMode.Required && !room.otherJobWaits();
    if (room.admittedAsAWhole()
        || awaitsAutoscaler
        || lastProgress.isEmpty()
        || !draft.hasCome(lastProgress.get().plus(contested ? CONTESTED_PATIENCE : PATIENCE))) {
      return;
    }
    draft.endAttempt(
        new StatusReason("PodsGivenBack", "gave its pods back: " + draft.remark.message()));
    draft.retryTime = draft.now.plus(couldFit ? RETRY_DELAY : OVERSIZED_RETRY_DELAY);
    draft.recheckAt(draft.retryTime);
    draft.enter(
        Phase.Pending,
        new StatusReason(
            draft.remark.reason().equals(UNSCHEDULABLE) ? WAITING_FOR_TURN : draft.remark.reason(),
            "gave its pods back and will try again: " + draft.remark.message()));
  }

  /** Whether a job whose {@code retryTime} has come may try again. */
  static boolean isItsTurn(Observation seen, StatusDraft draft, Instant retryTime) {
    if (draft.phase != Phase.Pending
        || !seen.room().olderJobWaits()
        || draft.hasCome(retryTime.plus(LONGEST_DEFERENCE))) {
      return true;
    }
    draft.recheckAt(draft.now.plusSeconds(5));
    return false;
  }
}
