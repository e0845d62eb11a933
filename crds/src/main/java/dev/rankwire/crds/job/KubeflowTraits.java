package dev.rankwire.crds.job;

/**
 * What a Kubeflow job's pods need beyond their templates. Pod 0 is the launcher, and the rest are
 * workers.
 *
 * @param hydraHostFile whether the host file is for Intel MPI or MPICH, and not for Open MPI
 */
public record KubeflowTraits(boolean launcherIsWorker, boolean hydraHostFile) {

  /** The host name of the pod with this index, which is also a worker's pod name. */
  public static String hostOf(String job, int podIndex) {
    return podIndex == 0 ? job + "-launcher" : job + "-worker-" + (podIndex - 1);
  }

  /** The name under which the host files list the pod with this index. */
  public static String fullHostOf(String job, String namespace, int podIndex) {
    return String.join(".", hostOf(job, podIndex), job, namespace, "svc");
  }
}
