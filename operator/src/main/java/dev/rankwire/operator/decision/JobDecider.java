package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import java.util.List;
import java.util.function.BiConsumer;

/** Applies the policies in their order of precedence. */
public final class JobDecider {
  private JobDecider() {}

  public static Decision decide(Observation seen) {
    StatusDraft draft = new StatusDraft(seen);
    // What has already happened comes first: a job that succeeded is neither late nor suspended.
    List<BiConsumer<Observation, StatusDraft>> policies =
        List.of(
            AttemptOutcome::apply,
            Admission::failIfHopeless,
            Suspension::apply,
            ActiveDeadline::apply,
            NextAttempt::apply,
            StartUp::apply);
    for (BiConsumer<Observation, StatusDraft> policy : policies) {
      if (!draft.phase.isFinal()) {
        policy.accept(seen, draft);
      }
    }
    List<Integer> create = Admission.podsToCreate(seen, draft);
    List<Decision.PodChange> changes = PodCleanup.changes(seen, draft);

    AttemptStatus before = seen.status() == null ? null : seen.status().attempt();
    boolean endsAttempt = before != null && before.live() && draft.liveAttempt() == null;
    return new Decision(
        draft.build(seen),
        create,
        changes,
        draft.recheck,
        endsAttempt || !create.isEmpty() || !changes.isEmpty());
  }
}
