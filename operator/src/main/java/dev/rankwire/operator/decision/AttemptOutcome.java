package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Decides from its pods and its agents whether the live attempt has ended, and how. */
final class AttemptOutcome {
  /**
   * How long the pods that still seem to run are waited for. A dead node's pods seem to for up to
   * 50 seconds, and meanwhile their peers fail in ways that look like the program's fault.
   */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(55);

  /**
   * Pods that have nothing left to do are reported to have ended within this time of each other.
   */
  private static final Duration USUAL_SPREAD = Duration.ofSeconds(5);

  private AttemptOutcome() {}

  static void apply(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    if (attempt == null) {
      return;
    }
    List<JobPod> pods = seen.podsOf(attempt);
    List<JobPod.Exit> exits = pods.stream().map(JobPod::exit).filter(Objects::nonNull).toList();
    draft.learn(seen.server().progress().transports(), seen.server().progress().warnings());
    exits.stream()
        .map(JobPod.Exit::outcome)
        .filter(Objects::nonNull)
        .forEach(outcome -> draft.learn(outcome.transports(), outcome.warnings()));

    boolean ranksSucceeded = pods.stream().anyMatch(JobPod::reportsSuccess);
    Optional<AttemptFailure> certain =
        ranksSucceeded ? RemainingWork.failure(seen, attempt) : RootCause.certain(seen, attempt);
    if (certain.isPresent()) {
      RestartPolicy.apply(seen, draft, certain.get());
      return;
    }
    if (exits.isEmpty() && seen.server().progress().outcome() == null) {
      return;
    }
    Instant firstExit = draft.reach(AttemptStatus.Stage.Ending);
    boolean settled =
        pods.stream()
                .allMatch(
                    pod ->
                        pod.exit() != null
                            || pod.disruption() != null
                            || seen.awaitsRestart(attempt, pod))
            || draft.hasCome(firstExit.plus(SETTLING_TIME));
    if (!settled) {
      draft.watch(firstExit.plus(SETTLING_TIME));
    }
    if (ranksSucceeded) {
      awaitTheRest(seen, draft, attempt, settled);
      return;
    }
    AttemptFailure reported = RootCause.reported(seen, pods).orElseThrow();
    if (settled) {
      RestartPolicy.apply(seen, draft, reported);
    } else {
      draft.enter(
          draft.phase, new StatusReason(Reason.AttemptEnding, reported.failure().message()));
    }
  }

  private static void awaitTheRest(
      Observation seen, StatusDraft draft, AttemptStatus attempt, boolean settled) {
    Optional<StatusReason> awaited = RemainingWork.awaited(seen, attempt);
    if (awaited.isEmpty()) {
      if (settled) {
        draft.finish(
            Phase.Succeeded, new StatusReason(Reason.RanksSucceeded, "all ranks have succeeded"));
      }
      return;
    }
    Instant overdue = draft.reach(AttemptStatus.Stage.Ending).plus(USUAL_SPREAD);
    if (!settled && !draft.hasCome(overdue)) {
      draft.watch(overdue);
    } else {
      draft.awaitsContainers = true;
      draft.enter(Phase.Running, awaited.get());
      draft.recheckAt(draft.now.plus(StartUp.RUNNING_RECHECK));
    }
  }
}
