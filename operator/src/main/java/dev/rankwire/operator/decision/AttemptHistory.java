package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.pod.JobPod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Bounds {@code status.endedAttempts}, and says which pods of those attempts stay for their logs.
 */
final class AttemptHistory {
  /** Besides the pod to blame. Each kept pod takes some of the API server's memory, and ours. */
  private static final int MAX_KEPT_PODS = 256;

  private AttemptHistory() {}

  static void apply(Observation seen, StatusDraft draft) {
    expiry(seen, draft).ifPresent(draft::watch);
    List<EndedAttempt> ended = new ArrayList<>(draft.ended);
    List<EndedAttempt> withLogs = ended.stream().filter(EndedAttempt::logsKept).toList();
    if (hasExpired(seen, draft) || quotaCountsThem(seen, draft)) {
      ended.replaceAll(EndedAttempt::withoutLogs);
    } else if (withLogs.size() > 1 + EndedAttempt.LATEST_WITH_LOGS) {
      ended.set(ended.indexOf(withLogs.get(1)), withLogs.get(1).withoutLogs());
    }
    if (ended.size() > EndedAttempt.MAX_LISTED) {
      ended.remove(ended.stream().skip(1).filter(old -> !old.logsKept()).findFirst().orElseThrow());
    }
    draft.ended = List.copyOf(ended);
  }

  static boolean hasExpired(Observation seen, StatusDraft draft) {
    return expiry(seen, draft).filter(draft::hasCome).isPresent();
  }

  /** When a finished job's pods go, by {@code spec.podRetentionSeconds}. */
  private static Optional<Instant> expiry(Observation seen, StatusDraft draft) {
    Duration retention = seen.job().lifecycle().podRetention();
    return draft.completionTime == null || retention == null
        ? Optional.empty()
        : Optional.of(draft.completionTime.plus(retention));
  }

  /** Whether this pod stays although another attempt follows its own. */
  static boolean keeps(Observation seen, StatusDraft draft, JobPod pod) {
    return draft.ended.stream()
        .anyMatch(
            attempt ->
                attempt.usedPodsOf(pod.attempt())
                    && attempt.logsKept()
                    && isWorthKeeping(seen.job(), pod, pod.name().equals(attempt.pod())));
  }

  /** A pod whose name the next attempt needs is not kept. Its ranks' output is in pod 0's log. */
  static boolean isWorthKeeping(JobDescription job, JobPod pod, boolean blamed) {
    return (blamed || (pod.index() < MAX_KEPT_PODS && !job.reusesPodName(pod.index())))
        && pod.canKeepLog()
        && !holdsStorage(job, pod.index());
  }

  /** An ephemeral volume's claim lasts as long as its pod, finished or not. */
  private static boolean holdsStorage(JobDescription job, int index) {
    return index < job.podCount()
        && job.roleOf(index).template().getSpec().getVolumes().stream()
            .anyMatch(volume -> volume.getEphemeral() != null);
  }

  private static boolean quotaCountsThem(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    Observation.Refusal refusal = attempt == null ? null : PodCreation.refusalOf(attempt, seen);
    return refusal != null && refusal.countsFinishedPods();
  }
}
