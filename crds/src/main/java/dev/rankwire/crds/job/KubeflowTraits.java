package dev.rankwire.crds.job;

import java.util.List;
import java.util.Map;

/**
 * What a job of Kubeflow's has beyond its roles. Pod 0 is the launcher, and the rest are workers.
 *
 * @param hydraHostFile whether the host file is for Intel MPI or MPICH, and not for Open MPI
 * @param podGroup fields that replace those computed for the gang scheduler's PodGroup
 * @param notHonoured a line for each field that has no effect, or another than under Kubeflow
 */
public record KubeflowTraits(
    boolean launcherIsWorker,
    boolean hydraHostFile,
    CleanPods cleanPods,
    Map<String, Object> podGroup,
    List<String> notHonoured) {

  /** Which workers are deleted when the job ends. The constants are spelt as in a manifest. */
  public enum CleanPods {
    None,
    /** Those that Kubeflow would find running: all but one whose failure ended the job. */
    Running,
    All
  }

  /** The host name of the pod with this index, which is also a worker's pod name. */
  public static String hostOf(String job, int podIndex) {
    return podIndex == 0 ? job + "-launcher" : job + "-worker-" + (podIndex - 1);
  }

  /** The name under which the host files list the pod with this index. */
  public static String fullHostOf(String job, String namespace, int podIndex) {
    return String.join(".", hostOf(job, podIndex), job, namespace, "svc");
  }

  /** Whether the pod with this index goes as soon as the job has ended. */
  public boolean cleansAway(int podIndex, boolean failedItself) {
    return podIndex > 0
        && (cleanPods == CleanPods.All || (cleanPods == CleanPods.Running && !failedItself));
  }
}
