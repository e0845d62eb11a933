package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;

/** Applies the policies in their order of precedence. */
public final class JobDecider {
  private JobDecider() {}

  public static Decision decide(Observation seen) {
    StatusDraft draft = new StatusDraft(seen);
    // What has already happened comes first: a job that succeeded is neither late nor suspended.
    applyUntilFinal(
        seen,
        draft,
        List.of(
            PlacementRecord::apply,
            AttemptOutcome::apply,
            PodCreation::failIfInvalid,
            Suspension::apply,
            PartialPlacement::retryOnceItFits,
            Queueing::apply,
            ActiveDeadline::apply,
            Resizing::apply));
    StopEvidence.apply(seen, draft);
    applyUntilFinal(
        seen, draft, List.of(InPlaceRestart::apply, NextAttempt::apply, StartUp::apply));
    QueueClock.apply(seen, draft);
    AttemptHistory.apply(seen, draft);
    PodCleanup.watchStoppingPods(seen, draft);
    List<Integer> create = PodCreation.podsToCreate(seen, draft);
    List<Decision.PodChange> changes = new ArrayList<>(PodCleanup.changes(seen, draft));
    changes.addAll(Queueing.podsToUngate(seen, draft));
    List<Decision.WorkloadChange> workloads = WorkloadUpkeep.changes(seen, draft);

    AttemptStatus before = seen.status() == null ? null : seen.status().attempt();
    boolean endsAnAttempt = draft.liveAttempt() == null && !Objects.equals(before, draft.attempt);
    boolean restartsInPlace =
        draft.attempt != null && draft.attempt.restartedInPlace() && !seen.knows(draft.attempt);
    return new Decision(
        draft.build(seen),
        create,
        changes,
        workloads,
        draft.recheck,
        endsAnAttempt
            || restartsInPlace
            || !create.isEmpty()
            || !changes.isEmpty()
            || !workloads.isEmpty());
  }

  private static void applyUntilFinal(
      Observation seen, StatusDraft draft, List<BiConsumer<Observation, StatusDraft>> policies) {
    for (BiConsumer<Observation, StatusDraft> policy : policies) {
      if (!draft.phase.isFinal()) {
        policy.accept(seen, draft);
      }
    }
  }
}
