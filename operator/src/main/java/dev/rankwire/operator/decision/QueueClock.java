package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import java.time.Duration;

/** The run's clock stands still while the job waits in a queue, or behind a scheduling gate. */
final class QueueClock {
  private QueueClock() {}

  static void apply(Observation seen, StatusDraft draft) {
    boolean waits =
        draft.awaitsAdmission
            ? !draft.phase.isFinal() && !Queueing.isOnHold(seen, draft)
            : draft.liveAttempt() != null
                && draft.phase == Phase.Pending
                && draft.statusReason.reason() == Reason.Queued;
    if (waits) {
      draft.queuedTime = requireNonNullElse(draft.queuedTime, draft.now);
      return;
    }
    if (draft.queuedTime != null && draft.startTime != null) {
      draft.startTime = draft.startTime.plus(Duration.between(draft.queuedTime, draft.now));
    }
    draft.queuedTime = null;
  }
}
