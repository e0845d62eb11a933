package dev.rankwire.crds.kubeflow;

import java.util.Map;

/** The labels by which Kubeflow's tools, and Kueue, find a job's pods. */
public final class KubeflowLabels {
  private static final String PREFIX = "training.kubeflow.org/";

  public static final String ROLE = PREFIX + "job-role";
  public static final String REPLICA_INDEX = PREFIX + "replica-index";

  private KubeflowLabels() {}

  /** Those on every pod of the job. */
  public static Map<String, String> of(String job) {
    return Map.of(PREFIX + "operator-name", "mpi-operator", PREFIX + "job-name", job);
  }
}
