package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.kueue.JobWorkload;
import dev.rankwire.operator.kueue.JobWorkload.State;
import dev.rankwire.operator.kueue.QueueRequest;
import dev.rankwire.operator.kueue.QueueView;
import dev.rankwire.operator.kueue.WorkloadAction;
import dev.rankwire.operator.kueue.WorkloadTerms;
import dev.rankwire.operator.pod.JobPod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the run's one Workload true to the job. Quota goes back only when the pods have ended. */
public final class WorkloadUpkeep {
  private WorkloadUpkeep() {}

  /** What a Workload that is written now asks for. */
  public static WorkloadTerms terms(Observation seen, QueueRequest request) {
    return WorkloadTerms.of(request, seen.queue().offer(), RdmaChoice.of(seen).attach());
  }

  static List<Decision.WorkloadChange> changes(Observation seen, StatusDraft draft) {
    List<Decision.WorkloadChange> changes = new ArrayList<>();
    if (!endedPodsTakeRoom(seen, draft)) {
      seen.queue()
          .earlier()
          .forEach(name -> changes.add(new Decision.WorkloadChange(name, WorkloadAction.DELETE)));
    }
    QueueRequest request = seen.queue().request();
    if (request != null && draft.queue != null) {
      WorkloadAction action = actionFor(seen, draft, request);
      if (action != null) {
        changes.add(new Decision.WorkloadChange(request.workload(), action));
      }
    }
    return changes;
  }

  private static @Nullable WorkloadAction actionFor(
      Observation seen, StatusDraft draft, QueueRequest request) {
    JobWorkload workload = seen.queue().workload();
    if (draft.liveAttempt() == null && !endedPodsTakeRoom(seen, draft)) {
      WorkloadAction action = withNoPods(seen, draft, request);
      if (action != null) {
        return action;
      }
    }
    AttemptStatus live = draft.liveAttempt();
    boolean ready = live != null && live.stage().compareTo(AttemptStatus.Stage.Running) >= 0;
    if (workload == null
        || workload.state() != State.ADMITTED
        || draft.phase.isFinal()
        || workload.podsReady() == ready) {
      return null;
    }
    return ready ? WorkloadAction.PODS_READY : WorkloadAction.PODS_NOT_READY;
  }

  private static @Nullable WorkloadAction withNoPods(
      Observation seen, StatusDraft draft, QueueRequest request) {
    QueueView queue = seen.queue();
    JobWorkload workload = queue.workload();
    if (draft.phase.isFinal()) {
      if (workload == null || workload.state() == State.FINISHED) {
        return null;
      }
      return draft.phase == Phase.Succeeded ? WorkloadAction.SUCCEED : WorkloadAction.FAIL;
    }
    boolean hold = Queueing.isOnHold(seen, draft);
    boolean mayWrite = queue.refusal() == null || queue.refusal().mayRetry();
    if (workload == null) {
      return mayWrite && !hold ? WorkloadAction.CREATE : null;
    }
    return switch (workload.state()) {
      // Kueue never admits it again.
      case FINISHED -> WorkloadAction.DELETE;
      case EVICTED -> WorkloadAction.RELEASE;
      case RESERVED, ADMITTED -> hold ? WorkloadAction.HOLD : null;
      case PENDING, ON_HOLD -> {
        if (mayWrite && !terms(seen, request).equals(workload.terms())) {
          yield WorkloadAction.UPDATE;
        }
        if (hold == (workload.state() == State.ON_HOLD)) {
          yield null;
        }
        yield hold ? WorkloadAction.HOLD : WorkloadAction.RESUME;
      }
    };
  }

  /** A pod on a lost node takes no room that another job could have. */
  private static boolean endedPodsTakeRoom(Observation seen, StatusDraft draft) {
    AttemptStatus live = draft.liveAttempt();
    int ofLive =
        live == null
            ? 0
            : (int) seen.podsOf(live).stream().filter(WorkloadUpkeep::takesRoom).count();
    return seen.pods().stream().filter(WorkloadUpkeep::takesRoom).count() > ofLive;
  }

  private static boolean takesRoom(JobPod pod) {
    return !pod.isOver() && !pod.onLostNode();
  }
}
