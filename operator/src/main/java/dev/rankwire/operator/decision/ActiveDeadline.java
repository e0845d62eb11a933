package dev.rankwire.operator.decision;

import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Duration;

/** {@code spec.activeDeadlineSeconds}. */
final class ActiveDeadline {
  private ActiveDeadline() {}

  static void apply(Observation seen, StatusDraft draft) {
    Duration limit = seen.job().lifecycle().activeDeadline();
    if (limit != null
        && !draft.isSettling()
        && draft.phase != Phase.Suspended
        && draft.startTime != null
        && draft.hasCome(draft.startTime.plus(limit))) {
      String message =
          "the job did not finish within %s (%d); its last state: %s"
              .formatted(
                  seen.job().fields().activeDeadline(), limit.toSeconds(), draft.remark.message());
      draft.finish(Phase.Failed, new StatusReason("DeadlineExceeded", message));
    }
  }
}
