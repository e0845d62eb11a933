package dev.rankwire.operator.decision;

import dev.rankwire.crds.FailurePolicySpec;
import dev.rankwire.crds.FailureStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.Lifecycle;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code spec.backoffLimit} and {@code spec.failurePolicy}: a new attempt, or {@code Failed}. */
final class RestartPolicy {
  /** The back-off doubles from 2 seconds up to 2^8, which is 256. */
  private static final int MAX_DOUBLINGS = 8;

  private RestartPolicy() {}

  static void apply(Observation seen, StatusDraft draft, AttemptFailure attemptFailure) {
    Lifecycle lifecycle = seen.job().lifecycle();
    FailureStatus failure = attemptFailure.failure();
    draft.failure = failure;
    StatusReason statusReason = attemptFailure.cause();

    FailurePolicySpec.Action action =
        attemptFailure.disruption()
            ? FailurePolicySpec.Action.Restart
            : ruleFor(failure, lifecycle);
    boolean countsAsDisruption = action == FailurePolicySpec.Action.Restart;
    int used = countsAsDisruption ? draft.disruptions : draft.restarts - draft.disruptions;
    if (action == FailurePolicySpec.Action.FailJob
        || used >= (countsAsDisruption ? lifecycle.maxDisruptions() : lifecycle.backoffLimit())) {
      draft.finish(Phase.Failed, statusReason, failure.pod());
      return;
    }
    boolean hasLogs =
        seen.podsOf(Objects.requireNonNull(draft.attempt)).stream()
            .anyMatch(
                pod ->
                    AttemptHistory.isWorthKeeping(
                        seen.job(), pod, pod.name().equals(failure.pod())));
    Instant previousEnd =
        draft.ended.isEmpty() ? Instant.EPOCH : Instant.parse(draft.ended.getLast().endTime());
    draft.endAttempt(statusReason, failure.pod(), hasLogs);
    // What kept the ranks from starting may lie in the pods.
    if (statusReason.reason() != Reason.StartupTimeout) {
      InPlaceRestart.keepPods(seen, draft);
    }
    draft.restarts++;
    draft.disruptions += countsAsDisruption ? 1 : 0;
    // Kept pods hold their nodes, so they wait only for what is left of the back-off since the
    // attempt before ended. That still slows down a program that fails at once.
    Instant from = Objects.requireNonNull(draft.attempt).keepsPods() ? previousEnd : draft.now;
    Instant backedOff = from.plusSeconds(1L << Math.min(used + 1, MAX_DOUBLINGS));
    draft.retryTime = draft.hasCome(backedOff) ? draft.now : backedOff;
    draft.recheckAt(draft.retryTime);
    draft.enter(Phase.Restarting, statusReason);
  }

  private static FailurePolicySpec.@Nullable Action ruleFor(
      FailureStatus failure, Lifecycle lifecycle) {
    Integer exitCode = failure.exitCode();
    return lifecycle.rules().stream()
        .filter(rule -> exitCode != null && rule.exitCodes().contains(exitCode))
        .findFirst()
        .map(FailurePolicySpec.Rule::action)
        .orElse(null);
  }
}
