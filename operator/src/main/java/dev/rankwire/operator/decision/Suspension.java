package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Duration;

/** {@code spec.suspend}: no pod runs, no restart counted, and the run's clock stands still. */
final class Suspension {
  private Suspension() {}

  static void apply(Observation seen, StatusDraft draft) {
    if (draft.isSettling()) {
      return;
    }
    String field = seen.job().fields().suspend();
    if (seen.job().lifecycle().suspend()) {
      StatusReason why = new StatusReason(Reason.Suspended, field + " is true");
      draft.endAttempt(why);
      draft.suspendTime = requireNonNullElse(draft.suspendTime, draft.now);
      draft.retryTime = null;
      draft.enter(Phase.Suspended, why);
      return;
    }
    if (draft.suspendTime != null) {
      if (draft.startTime != null) {
        draft.startTime = draft.startTime.plus(Duration.between(draft.suspendTime, draft.now));
      }
      draft.suspendTime = null;
      draft.enter(Phase.Pending, new StatusReason(Reason.Resumed, field + " is false again"));
    }
    draft.startTime = requireNonNullElse(draft.startTime, draft.now);
  }
}
