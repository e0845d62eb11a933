package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.Remark;
import java.time.Duration;

/** {@code spec.suspend}: no pods, no restart counted, and the run's clock stands still. */
final class Suspension {
  private Suspension() {}

  static void apply(Observation seen, StatusDraft draft) {
    if (draft.isSettling()) {
      return;
    }
    String field = seen.job().fields().suspend();
    if (seen.job().lifecycle().suspend()) {
      draft.endAttempt();
      draft.suspendTime = requireNonNullElse(draft.suspendTime, draft.now);
      draft.retryTime = null;
      draft.enter(Phase.Suspended, new Remark("Suspended", field + " is true"));
      return;
    }
    if (draft.suspendTime != null) {
      if (draft.startTime != null) {
        draft.startTime = draft.startTime.plus(Duration.between(draft.suspendTime, draft.now));
      }
      draft.suspendTime = null;
      draft.enter(Phase.Pending, new Remark("Resumed", field + " is false again"));
    }
    draft.startTime = requireNonNullElse(draft.startTime, draft.now);
  }
}
