package dev.rankwire.operator.pod;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The facts about one pod that decisions rest on. The reasons' messages follow the pod's name.
 *
 * @param placement null until the pod has a node
 * @param deletion null unless the pod has been deleted
 * @param hasFinalizer whether the pod has the operator's finalizer
 * @param agentStarted when the main container started
 * @param exit how the main container ended
 * @param ended the ordinary containers that have ended, the main one included
 * @param disruption what the cluster did to the pod
 * @param fault what the pod did wrong, beyond its main container's exit
 * @param obstacle what keeps the pod from starting
 */
public record JobPod(
    String name,
    int attempt,
    int index,
    @Nullable Placement placement,
    Activity activity,
    Duration gracePeriod,
    @Nullable Deletion deletion,
    boolean hasFinalizer,
    @Nullable Instant agentStarted,
    @Nullable Exit exit,
    String mainContainer,
    List<ContainerEnd> ended,
    @Nullable StatusReason disruption,
    @Nullable StatusReason fault,
    @Nullable StatusReason obstacle) {

  /** Where and since when the pod has a node. */
  public record Placement(String node, Instant since, NodeState state) {}

  /** What a node's state says about its pods. */
  public enum NodeState {
    /** Its kubelet stops them, and reports on them. */
    REACHABLE,
    /** Nothing: they may or may not still run. */
    LOST,
    /** It is deleted or has the out-of-service taint, by which someone vouches that they do not. */
    OUT_OF_SERVICE
  }

  /**
   * How far a pod's deletion has come.
   *
   * @param forced whether the API server has ceased to wait for the kubelet
   * @param foreignFinalizer whether someone else keeps the pod in the API, perhaps for ever
   */
  public record Deletion(boolean forced, boolean foreignFinalizer) {}

  /**
   * The end of one container.
   *
   * @param reason the container runtime's word for it
   * @param interrupted whether the kubelet may have stopped it, which voids its status
   */
  public record ContainerEnd(String name, int status, String reason, boolean interrupted) {}

  /** Whether the pod's containers may still run. */
  public enum Activity {
    ACTIVE,
    /** They have been told to stop, or have stopped, and the pod's phase has yet to say so. */
    STOPPING,
    FINISHED
  }

  /**
   * The end of the main container.
   *
   * @param outcome the agent's account, or null if it left none
   * @param terminationMessage the container runtime's account, or the end of the log
   */
  public record Exit(
      int status, boolean outOfMemory, @Nullable PodOutcome outcome, String terminationMessage) {

    /** Whether the container ended for a reason of its own, so that what came later is moot. */
    public boolean unprompted() {
      return outOfMemory || (outcome != null && !outcome.terminationRequested());
    }
  }

  /** Whether it is one of that attempt's pods. {@link #attempt} is the one that created it. */
  public boolean isIn(AttemptStatus status) {
    return status.includes(attempt, index);
  }

  /** Whether it belongs to no attempt, as is the case for a {@link Placeholder}. */
  public boolean isPlaceholder() {
    return attempt == 0;
  }

  /** An agent reports success only once every pod's ranks have succeeded. */
  public boolean reportsSuccess() {
    PodOutcome outcome = exit == null ? null : exit.outcome();
    return outcome != null && outcome.failure() == null && !outcome.terminationRequested();
  }

  public Optional<ContainerEnd> endOf(String container) {
    return ended.stream().filter(end -> end.name().equals(container)).findFirst();
  }

  /** Whether nothing in the pod runs or ever will. A deleted pod is never given a node. */
  public boolean isOver() {
    return activity == Activity.FINISHED || (placement == null && deletion != null);
  }

  /** Whether the pod has a log, and can be stopped in a way that leaves it readable. */
  public boolean canKeepLog() {
    return (agentStarted != null || fault != null)
        && deletion == null
        && (activity == Activity.FINISHED || !onLostNode());
  }

  public static Duration longestGracePeriod(List<JobPod> pods) {
    return pods.stream().map(JobPod::gracePeriod).max(Duration::compareTo).orElse(Duration.ZERO);
  }

  public boolean onLostNode() {
    return placement != null && placement.state() != NodeState.REACHABLE;
  }

  public boolean onOutOfServiceNode() {
    return placement != null && placement.state() == NodeState.OUT_OF_SERVICE;
  }

  /** For example "pod heat-2, node n17". */
  public String location() {
    return "pod " + name + (placement == null ? "" : ", node " + placement.node());
  }

  /** For example "pod heat-2 on node n17". */
  public String title() {
    return "pod " + name + (placement == null ? "" : " on node " + placement.node());
  }
}
