package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Follows a live attempt until its ranks run, and says what it waits for. */
final class StartUp {
  /** How often the nodes and the other jobs are looked at again; they send the job no event. */
  private static final Duration WAITING_RECHECK = Duration.ofSeconds(5);

  static final Duration RUNNING_RECHECK = Duration.ofSeconds(15);

  /** How long an agent may take to reach the server before the status says so. */
  private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(10);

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
        || (created && seen.server().progress().ranksStarted())) {
      draft.reach(AttemptStatus.Stage.Running);
      draft.enter(Phase.Running, new StatusReason("RanksStarted", "all ranks have started"));
      draft.recheckAt(draft.now.plus(RUNNING_RECHECK));
      return;
    }
    draft.recheckAt(draft.now.plus(WAITING_RECHECK));
    if (!created) {
      Observation.Refusal refusal = PodCreation.refusalOf(attempt, seen);
      draft.enter(
          Phase.Pending,
          refusal == null
              ? new StatusReason("CreatingPods", "creating the pods of attempt " + attempt.number())
              : refusal.remark());
      if (refusal != null) {
        PartialPlacement.apply(seen, draft, pods, true);
      }
    } else if (attempt.stage() != AttemptStatus.Stage.Starting
        && pods.stream().anyMatch(pod -> pod.placement() == null)) {
      draft.reach(AttemptStatus.Stage.Scheduling);
      awaitNodes(seen, draft, attempt, pods);
    } else {
      Instant placed = draft.reach(AttemptStatus.Stage.Starting);
      draft.enter(Phase.Starting, whatStarts(seen, draft, pods));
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
    if (obstacle == null) {
      draft.enter(Phase.Pending, new StatusReason("Scheduling", "waiting for the scheduler"));
    } else if (obstacle.reason().equals("SchedulingGated")) {
      draft.enter(
          Phase.Pending,
          new StatusReason("Queued", "waiting to be admitted: the pods have a scheduling gate"));
    } else {
      Capacity capacity = Capacity.of(seen, attempt.rdma());
      int placed = (int) pods.stream().filter(pod -> pod.placement() != null).count();
      String need = capacity.describe(capacity.holdsJob() ? placed : capacity.fit());
      draft.enter(
          Phase.Pending,
          new StatusReason(
              capacity.holdsJob() ? PartialPlacement.UNSCHEDULABLE : "DoesNotFit",
              need + ". The scheduler says: " + obstacle.message()));
      PartialPlacement.apply(seen, draft, pods, capacity.holdsJob());
    }
  }

  private static StatusReason whatStarts(Observation seen, StatusDraft draft, List<JobPod> pods) {
    for (JobPod pod : pods) {
      if (pod.obstacle() != null) {
        return new StatusReason(
            pod.obstacle().reason(), pod.title() + " " + pod.obstacle().message());
      }
    }
    Observation.Server server = seen.server();
    long overdue =
        pods.stream()
            .map(JobPod::agentStarted)
            .filter(
                started ->
                    started != null
                        && draft.hasCome(latest(started, server.since()).plus(CONNECT_PATIENCE)))
            .count();
    if (server.progress().connectedPods() < overdue) {
      return new StatusReason(
          "ServerUnreachable",
          "%d of %d pods run and have not reached the PMI server at %s. Check network policies and DNS."
              .formatted(
                  overdue - server.progress().connectedPods(), pods.size(), server.address()));
    }
    return new StatusReason(
        "PodsStarting", "all pods have a node, and their containers are starting");
  }

  private static void failIfLate(Observation seen, StatusDraft draft, Instant placed) {
    Duration limit = seen.job().lifecycle().startupTimeout();
    if (draft.hasCome(
        latest(placed.plus(limit), seen.server().since().plus(RECONNECT_ALLOWANCE)))) {
      String field = seen.job().fields().startupTimeout();
      String allowed =
          field == null ? limit.toHours() + " hours" : field + " (" + limit.toSeconds() + ")";
      String message = "the ranks did not start within " + allowed + ": " + draft.remark.message();
      RestartPolicy.apply(
          seen, draft, AttemptFailure.ofJob(false, new StatusReason("StartupTimeout", message)));
    }
  }

  private static Instant latest(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
