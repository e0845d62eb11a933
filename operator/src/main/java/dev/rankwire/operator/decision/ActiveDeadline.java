package dev.rankwire.operator.decision;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Duration;
import java.time.Instant;

/** {@code spec.activeDeadlineSeconds}. */
final class ActiveDeadline {
  private ActiveDeadline() {}

  static void apply(Observation seen, StatusDraft draft) {
    Duration limit = seen.job().lifecycle().activeDeadline();
    if (limit == null
        || draft.isSettling()
        || draft.phase == Phase.Suspended
        || draft.queuedTime != null
        || draft.startTime == null) {
      return;
    }
    Instant deadline = draft.startTime.plus(limit);
    draft.watch(deadline);
    if (draft.hasCome(deadline)) {
      String message =
          "the job did not finish within %s (%d); its last state: %s"
              .formatted(
                  seen.job().fields().activeDeadline(),
                  limit.toSeconds(),
                  draft.statusReason.message());
      draft.finish(Phase.Failed, new StatusReason(Reason.DeadlineExceeded, message));
    }
  }
}
