package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt has still to do once its ranks have succeeded: the rest of an entrypoint, and the
 * template's other ordinary containers. Native sidecars and injected containers are no part of it.
 */
final class RemainingWork {
  private RemainingWork() {}

  /** Why that work has not ended well, if it has not. Disruptions come first. */
  static Optional<AttemptFailure> failure(Observation seen, AttemptStatus attempt) {
    List<JobPod> pods = awaitedPods(seen, attempt);
    return RootCause.first(pods, pod -> interruption(pod, workOf(seen, attempt, pod)))
        .or(
            () ->
                seen.absentFrom(attempt).stream()
                    .filter(
                        index ->
                            seen.outlastsAgent(index)
                                || !seen.otherContainersOf(attempt, index).isEmpty())
                    .findFirst()
                    .map(RootCause::absence))
        .or(() -> RootCause.first(pods, pod -> missedSuccess(seen, attempt, pod)))
        .or(() -> RootCause.first(pods, pod -> mainFailure(seen, pod)))
        .or(() -> RootCause.first(pods, pod -> otherFailure(pod, workOf(seen, attempt, pod))));
  }

  /** Names the first container that is waited for. */
  static Optional<StatusReason> awaited(Observation seen, AttemptStatus attempt) {
    for (JobPod pod : awaitedPods(seen, attempt)) {
      Stream<String> containers =
          Stream.concat(
              Stream.of(pod.mainContainer())
                  .filter(_ -> pod.disruption() == null && !seen.awaitsRestart(attempt, pod)),
              workOf(seen, attempt, pod).stream());
      Optional<String> running = containers.filter(name -> runs(pod, name)).findFirst();
      if (running.isPresent()) {
        String message =
            "the ranks have succeeded; waiting for container %s of %s"
                .formatted(running.get(), pod.title());
        StatusReason obstacle = pod.obstacle();
        return Optional.of(
            new StatusReason(
                Reason.AwaitingContainers,
                obstacle == null ? message : message + ", which " + obstacle.message()));
      }
    }
    return Optional.empty();
  }

  private static List<JobPod> awaitedPods(Observation seen, AttemptStatus attempt) {
    return seen.podsOf(attempt).stream().filter(pod -> seen.job().awaitsPod(pod.index())).toList();
  }

  private static List<String> workOf(Observation seen, AttemptStatus attempt, JobPod pod) {
    return Stream.concat(
            Stream.of(pod.mainContainer()).filter(_ -> seen.outlastsAgent(pod.index())),
            seen.otherContainersOf(attempt, pod.index()).stream())
        .toList();
  }

  private static boolean runs(JobPod pod, String container) {
    return !pod.isOver() && pod.endOf(container).isEmpty();
  }

  /** A container that was told to stop has not done its work, even if it exits with 0. */
  private static @Nullable AttemptFailure interruption(JobPod pod, List<String> work) {
    StatusReason cause = pod.disruption() == null ? pod.fault() : pod.disruption();
    if (cause == null) {
      return null;
    }
    return work.stream()
        .filter(name -> pod.endOf(name).map(JobPod.ContainerEnd::interrupted).orElse(true))
        .findFirst()
        .map(
            name ->
                AttemptFailure.ofPod(
                    pod.disruption() != null,
                    pod,
                    new StatusReason(
                        cause.reason(),
                        cause.message() + ", before container " + name + " had finished")))
        .orElse(null);
  }

  /** An agent that waits for a restart in place keeps its entrypoint from going on. */
  private static @Nullable AttemptFailure missedSuccess(
      Observation seen, AttemptStatus attempt, JobPod pod) {
    return seen.awaitsRestart(attempt, pod) && seen.outlastsAgent(pod.index())
        ? AttemptFailure.ofPod(
            true,
            pod,
            new StatusReason(
                Reason.PodUnreachable,
                "did not hear that the ranks had succeeded, so its entrypoint could not finish"))
        : null;
  }

  /** It counts at once, since another container may wait for something that will never come. */
  private static @Nullable AttemptFailure mainFailure(Observation seen, JobPod pod) {
    boolean counts = pod.reportsSuccess() || seen.outlastsAgent(pod.index());
    return pod.endOf(pod.mainContainer())
        .filter(end -> counts && end.status() != 0 && !end.interrupted())
        .map(end -> failed(pod, end))
        .orElse(null);
  }

  /** As in a batch Job, the pod's other containers may finish first. */
  private static @Nullable AttemptFailure otherFailure(JobPod pod, List<String> work) {
    if (work.stream().anyMatch(name -> runs(pod, name))) {
      return null;
    }
    return pod.ended().stream()
        .filter(end -> work.contains(end.name()) && end.status() != 0)
        .findFirst()
        .map(end -> failed(pod, end))
        .orElse(null);
  }

  private static AttemptFailure failed(JobPod pod, JobPod.ContainerEnd end) {
    String message =
        "the ranks succeeded, but container %s of %s ended with status %d (%s)"
            .formatted(end.name(), pod.title(), end.status(), end.reason());
    return AttemptFailure.at(
        false, pod, new StatusReason(Reason.ContainerFailed, message), null, end.status(), "");
  }
}
