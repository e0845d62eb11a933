package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.QuotaDemand;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Ends an elastic job's attempt, uncounted, so that the next can have another size. Only the
 * scheduler knows how much room there is. So the job shrinks to the pods that it has placed, and
 * grows when it places a placeholder: one more pod, which runs nothing of the job's.
 */
final class Resizing {
  /** With no pod placed for this long, the scheduler has placed all that it can. */
  private static final Duration PLACEMENT_TIMEOUT = Duration.ofSeconds(10);

  /** It doubles with each growth up to 2^5 times, so that restarts leave time for work. */
  private static final Duration RUN_BEFORE_GROWING = Duration.ofSeconds(30);

  private static final int MAX_DOUBLINGS = 5;

  private Resizing() {}

  static void apply(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    if (attempt == null || attempt.podSet() == null || !seen.knows(attempt)) {
      return;
    }
    int count = attempt.podSet().count();
    if (attempt.placement() == null && attempt.stage() != AttemptStatus.Stage.Ending) {
      shrinkIfStuck(seen, draft, attempt, count);
    } else if (mayGrow(seen, draft)
        && placeholder(seen, draft).filter(pod -> pod.placement() != null).isPresent()) {
      String message = "restarting to grow: there is room for more pods than " + count;
      resize(seen, draft, count + 1, new StatusReason(Reason.Growing, message));
    }
  }

  /** The placeholder's index, if it is to be created. */
  static List<Integer> placeholderToCreate(Observation seen, StatusDraft draft) {
    Observation.Refusal refusal = seen.refusal();
    return mayGrow(seen, draft)
            && seen.pods().stream().noneMatch(JobPod::isPlaceholder)
            && (refusal == null || draft.hasCome(refusal.time().plus(StartUp.RUNNING_RECHECK)))
        ? List.of(requireNonNull(draft.attempt).podCount(seen.job().podCount()))
        : List.of();
  }

  /** Whether this is the live attempt's placeholder, which stays. */
  static boolean holds(StatusDraft draft, JobPod pod) {
    AttemptStatus attempt = draft.liveAttempt();
    return attempt != null
        && attempt.podSet() != null
        && attempt.stage() == AttemptStatus.Stage.Running
        && pod.isPlaceholder()
        && pod.index() == attempt.podSet().count()
        && pod.deletion() == null
        && !pod.onLostNode();
  }

  private static Optional<JobPod> placeholder(Observation seen, StatusDraft draft) {
    return seen.pods().stream().filter(pod -> holds(draft, pod)).findFirst();
  }

  private static boolean mayGrow(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    if (attempt == null
        || attempt.stage() != AttemptStatus.Stage.Running
        || !seen.knows(attempt)
        || !seen.server().progress().watchesTermination()
        || attempt.podCount(seen.job().podCount()) >= AttemptSize.largest(seen)) {
      return false;
    }
    long growths =
        draft.ended.stream().filter(ended -> Reason.of(ended.reason()) == Reason.Growing).count();
    Instant earliest =
        Instant.parse(attempt.since())
            .plus(RUN_BEFORE_GROWING.multipliedBy(1L << Math.min(growths, MAX_DOUBLINGS)));
    draft.watch(earliest);
    return draft.hasCome(earliest);
  }

  private static void shrinkIfStuck(
      Observation seen, StatusDraft draft, AttemptStatus attempt, int count) {
    List<JobPod> pods = seen.podsOf(attempt);
    int placed = (int) pods.stream().filter(pod -> pod.placement() != null).count();
    Observation.Refusal refusal = PodCreation.refusalOf(attempt, seen);
    boolean overQuota = refusal != null && refusal.statusReason().reason() == Reason.QuotaExceeded;
    int allowed =
        overQuota
            ? AttemptSize.withinQuota(seen, pods.size(), QuotaDemand::beyondWhatIsFree)
            : count;
    if (allowed >= seen.job().minPodCount() && allowed < count) {
      // A quota takes a moment to notice that the last attempt's pods have ended.
      shrinkAt(Instant.parse(attempt.since()).plus(PLACEMENT_TIMEOUT), seen, draft, allowed, true);
      return;
    }
    if (placed < seen.job().minPodCount()
        || placed >= count
        || (pods.size() < count && !overQuota)
        || pods.stream().anyMatch(pod -> pod.placement() == null && !isUnschedulable(pod))
        // Those are about to make room.
        || seen.pods().stream()
            .anyMatch(pod -> !pod.isIn(attempt) && StopEvidence.mayRun(pod, attempt, draft.now))) {
      return;
    }
    shrinkAt(
        PartialPlacement.lastPlacement(attempt, pods).orElseThrow().plus(PLACEMENT_TIMEOUT),
        seen,
        draft,
        placed,
        overQuota);
  }

  private static void shrinkAt(
      Instant deadline, Observation seen, StatusDraft draft, int size, boolean overQuota) {
    draft.watch(deadline);
    if (draft.hasCome(deadline)) {
      String message =
          "shrinking from %d pods to the %d that %s"
              .formatted(
                  requireNonNull(draft.attempt).podCount(seen.job().podCount()),
                  size,
                  overQuota ? "the quota allows" : "could be placed");
      resize(seen, draft, size, new StatusReason(Reason.Shrinking, message));
    }
  }

  private static boolean isUnschedulable(JobPod pod) {
    return pod.obstacle() != null && pod.obstacle().reason() == Reason.Unschedulable;
  }

  private static void resize(Observation seen, StatusDraft draft, int count, StatusReason why) {
    draft.endAttempt(why, null, why.reason() == Reason.Growing);
    AttemptStatus ended = requireNonNull(draft.attempt);
    draft.attempt = ended.withPodSet(requireNonNull(ended.podSet()).followedBy(count));
    InPlaceRestart.keepPods(seen, draft);
    draft.retryTime = draft.now;
    draft.enter(Phase.Restarting, why);
  }
}
