package dev.rankwire.operator.pod;

import dev.rankwire.crds.PodLabels;
import io.fabric8.kubernetes.api.model.Pod;

/** The labels and the finalizer on a job's pods. */
public final class PodMarks {
  public static final String JOB = PodLabels.JOB;
  public static final String INDEX = PodLabels.INDEX;
  public static final String ATTEMPT = PodLabels.ATTEMPT;

  public static final String JOB_UID = PodLabels.JOB_UID;

  /** Keeps a pod in the API until its outcome is in the job's status. */
  public static final String FINALIZER = "rankwire.dev/outcome";

  static final String MAIN_CONTAINER = PodLabels.MAIN_CONTAINER;

  private PodMarks() {}

  /** A label of the pod, or the empty string. */
  public static String label(Pod pod, String name) {
    return pod.getMetadata().getLabels().getOrDefault(name, "");
  }
}
