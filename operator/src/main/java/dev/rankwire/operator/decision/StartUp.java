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
import java.util.stream.Stream;

/** Follows a live attempt until its ranks run, and says what it waits for. */
final class StartUp {
  /** How often the nodes and the other jobs are looked at again; they send the job no event. */
  static final Duration WAITING_RECHECK = Duration.ofSeconds(5);

  static final Duration RUNNING_RECHECK = Duration.ofSeconds(15);

  /** How long an agent may take to reach the server before the status says so. */
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** A new server hears from the agents of a job that is already running within this time. */
  private static final Duration RECONNECT_ALLOWANCE = Duration.ofSeconds(30);

  private StartUp() {}

  static void apply(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    if (attempt == null || attempt.stage() == AttemptStatus.Stage.Ending) {
      return;
    }
    List<JobPod> pods = seen.podsOf(attempt);
    boolean created =
        attempt.stage() != AttemptStatus.Stage.Creating || seen.absentFrom(attempt).isEmpty();
    if (attempt.stage() == AttemptStatus.Stage.Running
        || (created && seen.knows(attempt) && seen.server().progress().ranksStarted())) {
      draft.reach(AttemptStatus.Stage.Running);
      draft.enter(Phase.Running, new StatusReason(Reason.RanksStarted, "all ranks have started"));
      draft.recheckAt(draft.now.plus(RUNNING_RECHECK));
      return;
    }
    draft.recheckAt(draft.now.plus(WAITING_RECHECK));
    if (!created) {
      Observation.Refusal refusal = PodCreation.refusalOf(attempt, seen);
      draft.enter(
          Phase.Pending,
          refusal == null
              ? new StatusReason(
                  Reason.CreatingPods, "creating the pods of attempt " + attempt.number())
              : refusal.statusReason());
      if (refusal != null) {
        draft.watch(PodCreation.retryTime(refusal));
        PartialPlacement.afterRefusal(seen, draft, pods, refusal);
      }
    } else if (attempt.stage() != AttemptStatus.Stage.Starting
        && pods.stream().anyMatch(pod -> pod.placement() == null)) {
      draft.reach(AttemptStatus.Stage.Scheduling);
      awaitNodes(seen, draft, attempt, pods);
    } else {
      Instant placed = draft.reach(AttemptStatus.Stage.Starting);
      connectDeadlines(seen, attempt, placed).forEach(draft::watch);
      draft.enter(Phase.Starting, whatStarts(seen, draft, attempt, placed));
      failIfLate(seen, draft, placed);
    }
  }

  private static void awaitNodes(
      Observation seen, StatusDraft draft, AttemptStatus attempt, List<JobPod> pods) {
    StatusReason obstacle =
        pods.stream()
            .filter(pod -> pod.placement() == null)
            .map(JobPod::obstacle)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (obstacle == null
        || obstacle.reason() == Reason.Admitted
        || obstacle.reason() == Reason.Scheduling) {
      draft.enter(Phase.Pending, new StatusReason(Reason.Scheduling, "waiting for the scheduler"));
    } else if (obstacle.reason() == Reason.Queued) {
      draft.enter(
          Phase.Pending,
          new StatusReason(
              Reason.Queued, "waiting to be admitted: the pods have a scheduling gate"));
    } else {
      Capacity capacity = Capacity.of(seen, seen.jobAsIn(attempt), attempt.rdma());
      int placed = (int) pods.stream().filter(pod -> pod.placement() != null).count();
      String need = capacity.describe(capacity.holdsJob() ? placed : capacity.fit());
      draft.enter(
          Phase.Pending,
          new StatusReason(
              capacity.holdsJob() ? Reason.Unschedulable : Reason.DoesNotFit,
              need + ". The scheduler says: " + obstacle.message()));
      PartialPlacement.apply(seen, draft, pods, capacity.holdsJob());
    }
  }

  private static StatusReason whatStarts(
      Observation seen, StatusDraft draft, AttemptStatus attempt, Instant placed) {
    List<JobPod> pods = seen.podsOf(attempt);
    for (JobPod pod : pods) {
      if (pod.obstacle() != null) {
        return new StatusReason(
            pod.obstacle().reason(), pod.title() + " " + pod.obstacle().message());
      }
    }
    Observation.Server server = seen.server();
    long overdue = connectDeadlines(seen, attempt, placed).filter(draft::hasCome).count();
    if (server.progress().connectedPods() < overdue) {
      return new StatusReason(
          Reason.ServerUnreachable,
          "%d of %d pods run and have not reached the PMI server at %s. Check network policies and DNS."
              .formatted(
                  overdue - server.progress().connectedPods(), pods.size(), server.address()));
    }
    if (attempt.restartedInPlace()) {
      long kept = pods.stream().filter(pod -> pod.attempt() < attempt.number()).count();
      return new StatusReason(
          Reason.RestartingInPlace,
          "attempt %d is starting, and keeps %d of its %d pods from the last"
              .formatted(attempt.number(), kept, pods.size()));
    }
    return new StatusReason(
        Reason.PodsStarting, "all pods have a node, and their containers are starting");
  }

  /** When each agent that has started should have reached the server. */
  private static Stream<Instant> connectDeadlines(
      Observation seen, AttemptStatus attempt, Instant placed) {
    Instant earliest =
        attempt.restartedInPlace() ? latest(placed, seen.server().since()) : seen.server().since();
    return seen.podsOf(attempt).stream()
        .map(JobPod::agentStarted)
        .filter(Objects::nonNull)
        .map(started -> latest(started, earliest).plus(CONNECT_TIMEOUT));
  }

  private static void failIfLate(Observation seen, StatusDraft draft, Instant placed) {
    Duration limit = seen.job().lifecycle().startupTimeout();
    Instant deadline = latest(placed.plus(limit), seen.server().since().plus(RECONNECT_ALLOWANCE));
    draft.watch(deadline);
    if (draft.hasCome(deadline)) {
      String field = seen.job().fields().startupTimeout();
      String allowed =
          field == null ? limit.toHours() + " hours" : field + " (" + limit.toSeconds() + ")";
      String message =
          "the ranks did not start within " + allowed + ": " + draft.statusReason.message();
      RestartPolicy.apply(
          seen,
          draft,
          AttemptFailure.ofJob(false, new StatusReason(Reason.StartupTimeout, message)));
    }
  }

  private static Instant latest(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
