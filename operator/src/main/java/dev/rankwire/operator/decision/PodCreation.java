package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates an attempt's pods, and deals with the API server's refusals. */
final class PodCreation {
  private static final Duration RETRY_DELAY = Duration.ofSeconds(5);

  private PodCreation() {}

  static void failIfInvalid(Observation seen, StatusDraft draft) {
    Observation.Refusal refusal = seen.refusal();
    AttemptStatus live = draft.liveAttempt();
    // A refusal belongs to an attempt, unless the job is so broken that it has no pods to try.
    if (refusal != null
        && refusal.permanent()
        && ((live != null && refusalOf(live, seen) != null) || seen.job().roles().isEmpty())) {
      draft.finish(Phase.Failed, refusal.statusReason());
    }
  }

  static List<Integer> podsToCreate(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    if (attempt == null || attempt.stage() != AttemptStatus.Stage.Creating) {
      return Resizing.placeholderToCreate(seen, draft);
    }
    Observation.Refusal refusal = refusalOf(attempt, seen);
    return refusal == null || draft.hasCome(retryTime(refusal))
        ? seen.absentFrom(attempt)
        : List.of();
  }

  static Instant retryTime(Observation.Refusal refusal) {
    return refusal.time().plus(RETRY_DELAY);
  }

  /** The observed refusal, unless it is about an attempt before this one, or a placeholder. */
  static Observation.@Nullable Refusal refusalOf(AttemptStatus attempt, Observation seen) {
    return seen.knows(attempt) && attempt.stage().compareTo(AttemptStatus.Stage.Running) < 0
        ? seen.refusal()
        : null;
  }
}
