package dev.rankwire.operator.decision;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.operator.kueue.WorkloadAction;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do. The status is written first, checked by the job's resourceVersion; if that fails,
 * nothing else is done.
 *
 * @param create indices of pods of the status's attempt
 * @param recheck when to decide again if nothing happens, or null for never
 * @param needsFreshObservation whether acting on a stale cache could do harm. If so, observe
 *     through the API server, decide again, and act on that.
 */
public record Decision(
    MpiJobStatus status,
    List<Integer> create,
    List<PodChange> changes,
    List<WorkloadChange> workloads,
    @Nullable Instant recheck,
    boolean needsFreshObservation) {

  /** One change to an existing pod. */
  public record PodChange(String pod, Action action) {}

  /** One change to a Workload of Kueue's. */
  public record WorkloadChange(String workload, WorkloadAction action) {}

  /** The changes that the operator makes to existing pods. */
  public enum Action {
    /** Ends the containers, with their grace period, and keeps the pod and its logs. */
    STOP,
    DELETE,
    /** Removes a pod whose node will never confirm that it has stopped. */
    FORCE_DELETE,
    /** Removes the scheduling gates that Kueue leaves to the pod's parent. */
    UNGATE,
    /** Removes the finalizer. */
    RELEASE
  }
}
