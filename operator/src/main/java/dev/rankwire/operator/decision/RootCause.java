package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.FieldPaths;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the first cause of an attempt's failure among the many effects that it has. */
final class RootCause {
  private static final int KILLED = 128 + 9;

  private RootCause() {}

  /** A cause that no later evidence could outrank. Disruptions come first. */
  static Optional<AttemptFailure> certain(Observation seen, AttemptStatus attempt) {
    List<JobPod> pods = seen.podsOf(attempt);
    return first(pods, pod -> endedBefore(attempt, pod))
        .or(() -> first(pods, RootCause::disruption))
        .or(() -> absence(seen, attempt))
        .or(
            () ->
                first(
                    pods,
                    pod ->
                        pod.fault() == null ? null : AttemptFailure.ofPod(false, pod, pod.fault())))
        .or(() -> first(pods, pod -> outOfMemory(pod, seen.job().fields())))
        .or(() -> first(pods, RootCause::silentExit))
        .or(
            () ->
                reported(seen, pods)
                    .filter(failure -> failure.cause().reason() == Reason.AgentFailed));
  }

  /** The first failure as the agents tell it, preferring the pod where it happened. */
  static Optional<AttemptFailure> reported(Observation seen, List<JobPod> pods) {
    List<PodOutcome> outcomes =
        Stream.concat(
                pods.stream().map(JobPod::exit).filter(Objects::nonNull).map(JobPod.Exit::outcome),
                Stream.ofNullable(seen.server().progress().outcome()))
            .filter(Objects::nonNull)
            .toList();
    boolean told = outcomes.stream().anyMatch(PodOutcome::terminationRequested);
    return outcomes.stream()
        .filter(outcome -> outcome.failure() != null)
        .min(Comparator.comparing(outcome -> !outcome.firstFailure()))
        .map(outcome -> describe(outcome, pods, told))
        .or(
            () ->
                told
                    ? Optional.of(
                        AttemptFailure.ofJob(
                            true, new StatusReason(Reason.PodTerminated, "a pod was told to stop")))
                    : Optional.empty());
  }

  /** A kept pod may end with the outcome of an earlier attempt, which has been counted. */
  private static @Nullable AttemptFailure endedBefore(AttemptStatus attempt, JobPod pod) {
    PodOutcome outcome = pod.exit() == null ? null : pod.exit().outcome();
    if (outcome == null || !outcome.precedes(attempt.number())) {
      return null;
    }
    return AttemptFailure.ofPod(
        true,
        pod,
        requireNonNullElse(
            pod.disruption(),
            new StatusReason(
                Reason.PodTerminated, "ended while it waited for a restart in place")));
  }

  private static @Nullable AttemptFailure disruption(JobPod pod) {
    boolean moot = pod.exit() != null && pod.exit().unprompted();
    return pod.disruption() == null || moot
        ? null
        : AttemptFailure.ofPod(true, pod, pod.disruption());
  }

  private static Optional<AttemptFailure> absence(Observation seen, AttemptStatus attempt) {
    boolean creating = attempt.stage() == AttemptStatus.Stage.Creating;
    return seen.absentFrom(attempt).stream()
        .filter(index -> !creating || attempt.creatorOf(index) != attempt.number())
        .findFirst()
        .map(RootCause::absence);
  }

  static AttemptFailure absence(int index) {
    return AttemptFailure.ofJob(
        true, new StatusReason(Reason.PodDeleted, "the pod with index " + index + " is gone"));
  }

  private static @Nullable AttemptFailure outOfMemory(JobPod pod, FieldPaths fields) {
    JobPod.Exit exit = pod.exit();
    if (exit == null || !exit.outOfMemory()) {
      return null;
    }
    return container(
        pod,
        exit,
        Reason.OutOfMemory,
        "ran out of memory and was killed (OOMKilled). Raise the container's memory limit, or lower "
            + fields.ranksPerPod()
            + ".");
  }

  /** The container ended, and no agent said why. */
  private static @Nullable AttemptFailure silentExit(JobPod pod) {
    JobPod.Exit exit = pod.exit();
    if (exit == null || exit.outcome() != null) {
      return null;
    }
    if (exit.status() == 0) {
      return container(
          pod,
          exit,
          Reason.AgentDidNotRun,
          "ended without running the agent. With args and no command, the image's entrypoint must run its arguments.");
    }
    if (exit.status() == KILLED) {
      return container(pod, exit, Reason.ContainerKilled, "was killed (status 137)");
    }
    String lastLine = exit.terminationMessage().lines().reduce("no output", (_, later) -> later);
    return container(
        pod,
        exit,
        Reason.AgentDidNotRun,
        "could not run Rankwire's distribution (status %d: %s). The image needs glibc, and the same processor architecture as the distribution."
            .formatted(exit.status(), lastLine));
  }

  private static AttemptFailure container(
      JobPod pod, JobPod.Exit exit, Reason reason, String what) {
    String output =
        exit.outcome() == null
            ? exit.terminationMessage()
            : String.join("\n", exit.outcome().lastOutput());
    return AttemptFailure.at(
        false,
        pod,
        new StatusReason(reason, pod.title() + " " + what),
        null,
        exit.status(),
        output);
  }

  private static AttemptFailure describe(
      PodOutcome outcome, List<JobPod> pods, boolean toldToStop) {
    Failure failure = requireNonNull(outcome.failure());
    Reason reason =
        switch (failure.kind()) {
          case EXITED, ABORTED -> Reason.RankFailed;
          case AGENT -> Reason.AgentFailed;
          case TERMINATED -> Reason.PodTerminated;
          case POD_LOST -> Reason.PodUnreachable;
        };
    boolean disruption =
        toldToStop
            || failure.kind() == Failure.Kind.TERMINATED
            || failure.kind() == Failure.Kind.POD_LOST;
    JobPod pod =
        pods.stream()
            .filter(candidate -> candidate.index() == failure.pod())
            .findFirst()
            .orElse(null);
    if (pod == null) {
      return AttemptFailure.ofJob(disruption, new StatusReason(reason, failure.describe()));
    }
    Integer rank = failure.rank() == Failure.NO_RANK ? null : failure.rank();
    String who = rank == null ? pod.title() : "rank " + rank + " (" + pod.location() + ")";
    return AttemptFailure.at(
        disruption,
        pod,
        new StatusReason(reason, who + " " + failure.cause()),
        rank,
        failure.status(),
        String.join("\n", outcome.lastOutput()));
  }

  static Optional<AttemptFailure> first(
      List<JobPod> pods, Function<JobPod, @Nullable AttemptFailure> test) {
    for (JobPod pod : pods) {
      AttemptFailure attemptFailure = test.apply(pod);
      if (attemptFailure != null) {
        return Optional.of(attemptFailure);
      }
    }
    return Optional.empty();
  }
}
