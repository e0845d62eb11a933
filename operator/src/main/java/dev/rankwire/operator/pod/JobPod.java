package dev.rankwire.operator.pod;

import dev.rankwire.pmi.protocol.PodOutcome;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The facts about one pod that decisions rest on. The remarks' messages follow the pod's name.
 *
 * @param placement null until the pod has a node
 * @param deleteBy when the grace period of a deleted pod ends
 * @param held whether the pod has the operator's finalizer
 * @param agentStarted when the main container started
 * @param exit how the main container ended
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
    @Nullable Instant deleteBy,
    boolean held,
    @Nullable Instant agentStarted,
    @Nullable Exit exit,
    @Nullable Remark disruption,
    @Nullable Remark fault,
    @Nullable Remark obstacle) {

  /** Where and since when the pod has a node, and whether that node is lost. */
  public record Placement(String node, Instant since, boolean lost) {}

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
   * @param lastWords the container runtime's account, or the end of the log
   */
  public record Exit(
      int status, boolean outOfMemory, @Nullable PodOutcome outcome, String lastWords) {

    /** Whether the container ended for a reason of its own, so that what came later is moot. */
    public boolean unprompted() {
      return outOfMemory || (outcome != null && !outcome.terminationRequested());
    }
  }

  public boolean onLostNode() {
    return placement != null && placement.lost();
  }

  /** For example "pod heat-2, node n17". */
  public String whereabouts() {
    return "pod " + name + (placement == null ? "" : ", node " + placement.node());
  }

  /** For example "pod heat-2 on node n17". */
  public String title() {
    return "pod " + name + (placement == null ? "" : " on node " + placement.node());
  }
}
