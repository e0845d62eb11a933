package dev.rankwire.operator.pod;

import io.fabric8.kubernetes.api.model.Pod;

/** The labels and the finalizer on a job's pods. */
public final class PodMarks {
  public static final String JOB = "rankwire.dev/job";
  public static final String INDEX = "rankwire.dev/index";
  public static final String ATTEMPT = "rankwire.dev/attempt";

  /** Tells a job's pods from those of an earlier job with the same name. */
  public static final String JOB_UID = "rankwire.dev/job-uid";

  /** Keeps a pod in the API until its outcome is in the job's status. */
  public static final String FINALIZER = "rankwire.dev/outcome";

  /** An annotation that names the ranks' container, since a webhook may put another first. */
  static final String MAIN_CONTAINER = "rankwire.dev/main-container";

  private PodMarks() {}

  /** A label of the pod, or the empty string. */
  public static String label(Pod pod, String name) {
    return pod.getMetadata().getLabels().getOrDefault(name, "");
  }
}
