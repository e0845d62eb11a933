package dev.rankwire.crds.job;

import dev.rankwire.crds.MpiJob;
import java.util.List;
import java.util.Map;

/**
 * The rules that differ between the kinds of job. They are settled when a resource is translated,
 * so that no policy of the operator need know which kind it serves.
 *
 * @param apiVersion that of the resource, which owns the job's objects
 * @param awaitsEveryPod if not, only pod 0's containers decide the outcome, and the rest are
 *     stopped
 * @param reusesPodNames whether the pods after pod 0 have the same names in every attempt
 * @param hasOwnWorkload whether the operator makes the job's Workload. If not, Kueue knows the
 *     kind, and admits the job through its {@code suspend}.
 * @param podGroup fields that replace those computed for the gang scheduler's PodGroup
 * @param notHonoured a line for each field of the spec that does not have its usual effect
 */
public record KindRules(
    String apiVersion,
    boolean awaitsEveryPod,
    boolean reusesPodNames,
    boolean hasOwnWorkload,
    CleanPods cleanPods,
    Map<String, Object> podGroup,
    List<String> notHonoured) {
  static final KindRules NATIVE =
      new KindRules(MpiJob.API_VERSION, true, false, true, CleanPods.None, Map.of(), List.of());

  /**
   * Which of the pods after pod 0 are deleted when the job ends. The constants are spelt as in
   * Kubeflow's {@code cleanPodPolicy}.
   */
  public enum CleanPods {
    None,
    /** Those that would still be running: all but one whose failure ended the job. */
    Running,
    All
  }

  /** Whether the pod with this index is deleted as soon as the job has ended. */
  public boolean cleansUp(int podIndex, boolean failedItself) {
    return podIndex > 0
        && (cleanPods == CleanPods.All || (cleanPods == CleanPods.Running && !failedItself));
  }
}
