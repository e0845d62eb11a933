package dev.rankwire.operator.kueue;

import dev.rankwire.operator.pod.StatusReason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The facts about a Workload that decisions rest on.
 *
 * @param terms null if someone has damaged their annotation
 * @param why Kueue's own account of a state other than {@link State#ADMITTED}
 * @param assignments by the name of the pod set, while it has quota
 */
public record JobWorkload(
    String name,
    @Nullable WorkloadTerms terms,
    State state,
    StatusReason why,
    boolean podsReady,
    Map<String, Assignment> assignments) {

  /** Where a Workload stands. */
  public enum State {
    /** It has no quota. It may be deactivated, or in a back-off. */
    PENDING,
    /** It has no quota, and the operator has told Kueue to give it none for now. */
    ON_HOLD,
    /** It has quota, and waits for an admission check. */
    RESERVED,
    ADMITTED,
    /** It must stop, and keeps its quota until the operator gives that back. */
    EVICTED,
    FINISHED;

    public boolean hasQuota() {
      return this == RESERVED || this == ADMITTED || this == EVICTED;
    }
  }

  /**
   * What Kueue has given one pod set.
   *
   * @param hasTopology whether Kueue has chosen a place for each pod
   * @param updates what the admission checks ask for
   */
  public record Assignment(
      int pods, List<String> flavors, boolean hasTopology, List<PodSetUpdate> updates) {}
}
