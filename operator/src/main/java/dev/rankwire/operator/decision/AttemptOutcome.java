package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.Remark;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Decides from its pods whether the live attempt has ended, and how. */
final class AttemptOutcome {
  /**
   * How long the pods that still seem to run are waited for. A dead node's pods seem to for up to
   * 50 seconds, and meanwhile their peers fail in ways that look like the program's fault.
   */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(55);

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

    // An agent reports success only once every pod's ranks have succeeded.
    boolean ranksSucceeded = exits.stream().anyMatch(AttemptOutcome::reportsSuccess);
    Optional<Setback> certain = ranksSucceeded ? Optional.empty() : Blame.certain(seen, attempt);
    if (certain.isPresent()) {
      RestartPolicy.apply(seen, draft, certain.get());
      return;
    }
    if (exits.isEmpty()) {
      return;
    }
    Instant firstExit = draft.reach(AttemptStatus.Stage.Ending);
    boolean settled =
        pods.stream().allMatch(pod -> pod.exit() != null || pod.disruption() != null)
            || draft.hasCome(firstExit.plus(SETTLING_TIME));
    Optional<Setback> reported = ranksSucceeded ? Blame.afterTheRanks(pods) : Blame.reported(pods);
    if (!settled) {
      reported.ifPresent(
          setback ->
              draft.enter(draft.phase, new Remark("AttemptEnding", setback.failure().message())));
    } else if (reported.isPresent()) {
      RestartPolicy.apply(seen, draft, reported.get());
    } else {
      draft.finish(Phase.Succeeded, new Remark("RanksSucceeded", "all ranks have succeeded"));
    }
  }

  private static boolean reportsSuccess(JobPod.Exit exit) {
    PodOutcome outcome = exit.outcome();
    return outcome != null && outcome.failure() == null && !outcome.terminationRequested();
  }
}
