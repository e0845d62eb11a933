package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.RdmaMode;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps partly placed jobs from blocking each other where no gang scheduler does: such an attempt
 * ends uncounted, and younger jobs give way sooner than older ones. An attempt that cannot be
 * complete ends in the same way if it holds any quota.
 */
public final class PartialPlacement {

  private static final Duration CONTESTED_TIMEOUT = Duration.ofSeconds(10);

  /** Long enough for a younger job to give way, and for an autoscaler to notice the pods. */
  private static final Duration PLACEMENT_TIMEOUT = Duration.ofMinutes(1);

  private static final Duration RETRY_DELAY = Duration.ofSeconds(15);
  private static final Duration OVERSIZED_RETRY_DELAY = Duration.ofMinutes(1);

  /** For a job that holds quota each time that it shows its pods to an autoscaler. */
  private static final Duration QUOTA_RETRY_DELAY = Duration.ofMinutes(5);

  /** A slow API server still creates so many pods in a second. */
  private static final int PODS_PER_SECOND = 10;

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

  /** For an attempt whose pods all exist, and of which some have no node. */
  static void apply(Observation seen, StatusDraft draft, List<JobPod> pods, boolean couldFit) {
    Observation.ClusterCapacity cluster = seen.cluster();
    boolean contested = couldFit ? cluster.olderJobWaits() : cluster.otherJobWaits();
    Duration timeout = contested ? CONTESTED_TIMEOUT : PLACEMENT_TIMEOUT;
    if (!couldFit && (isInQueue(seen, draft) || !cluster.namespace().quotas().isEmpty())) {
      giveBackAt(lastProgress(draft, pods).plus(timeout), draft, QUOTA_RETRY_DELAY);
      return;
    }
    // An autoscaler needs minutes for an RDMA node, and adds it only while the pods are there.
    boolean awaitsAutoscaler =
        seen.job().rdma().mode() == RdmaMode.Required && !cluster.otherJobWaits();
    if (seen.job().scheduling().gang() == null && !awaitsAutoscaler) {
      lastPlacement(requireNonNull(draft.attempt), pods)
          .ifPresent(
              last ->
                  giveBackAt(
                      last.plus(timeout), draft, couldFit ? RETRY_DELAY : OVERSIZED_RETRY_DELAY));
    }
  }

  /** For an attempt of whose pods some or all have been refused. No gang scheduler sees to that. */
  static void afterRefusal(
      Observation seen, StatusDraft draft, List<JobPod> pods, Observation.Refusal refusal) {
    boolean quota = refusal.statusReason().reason() == Reason.QuotaExceeded;
    // A job that a quota cannot hold gets no PodGroup either.
    if (pods.isEmpty() && (quota ? draft.queue == null : !isInQueue(seen, draft))) {
      return;
    }
    Duration timeout =
        quota || seen.cluster().olderJobWaits()
            ? CONTESTED_TIMEOUT
            : PLACEMENT_TIMEOUT.plusSeconds(pods.size() / PODS_PER_SECOND);
    giveBackAt(
        lastProgress(draft, pods).plus(timeout),
        draft,
        draft.queue == null ? RETRY_DELAY : OVERSIZED_RETRY_DELAY);
  }

  /** Under a queue the nodes depend on the flavor, which only the next admission tells. */
  static void retryOnceItFits(Observation seen, StatusDraft draft) {
    if (draft.statusReason.reason() != Reason.DoesNotFit
        || draft.queue != null
        || draft.retryTime == null
        || draft.hasCome(draft.retryTime)) {
      return;
    }
    if (Capacity.of(seen, seen.job().smallest(), seen.job().rdma().mode() == RdmaMode.Required)
        .holdsJob()) {
      draft.retryTime = draft.now;
    } else {
      draft.recheckAt(draft.now.plus(StartUp.WAITING_RECHECK));
    }
  }

  /** Volcano, too, sets quota aside for a job before any of its pods has a node. */
  private static boolean isInQueue(Observation seen, StatusDraft draft) {
    return draft.queue != null || seen.job().scheduling().gang() == SchedulingSpec.Gang.Volcano;
  }

  private static Instant lastProgress(StatusDraft draft, List<JobPod> pods) {
    Instant since = Instant.parse(requireNonNull(draft.attempt).since());
    return lastPlacement(draft.attempt, pods).filter(since::isBefore).orElse(since);
  }

  private static void giveBackAt(Instant deadline, StatusDraft draft, Duration retryDelay) {
    draft.watch(deadline);
    if (!draft.hasCome(deadline)) {
      return;
    }
    draft.endAttempt(
        new StatusReason(
            Reason.PodsGivenBack, "gave its pods back: " + draft.statusReason.message()));
    draft.retryTime = draft.now.plus(retryDelay);
    draft.recheckAt(draft.retryTime);
    draft.enter(
        Phase.Pending,
        new StatusReason(
            draft.statusReason.reason() == Reason.Unschedulable
                ? Reason.WaitingForTurn
                : draft.statusReason.reason(),
            "gave its pods back and will try again: " + draft.statusReason.message()));
  }

  /** When the last of these pods got its node, if any has one. A kept pod counts as just placed. */
  static Optional<Instant> lastPlacement(AttemptStatus attempt, List<JobPod> pods) {
    return pods.stream()
        .filter(pod -> pod.placement() != null)
        .map(
            pod ->
                pod.attempt() < attempt.number()
                    ? Instant.parse(attempt.since())
                    : requireNonNull(pod.placement()).since())
        .max(Comparator.naturalOrder());
  }

  /** Whether a job whose {@code retryTime} has come may try again. */
  static boolean isItsTurn(Observation seen, StatusDraft draft, Instant retryTime) {
    return draft.phase != Phase.Pending
        || !seen.cluster().olderJobWaits()
        || draft.hasCome(retryTime.plus(LONGEST_WAIT_FOR_OLDER_JOB));
  }
}
