package dev.rankwire.crds;

/** What the operator writes on a job's pods, and clients read. */
public final class PodLabels {
  public static final String JOB = "rankwire.dev/job";
  public static final String INDEX = "rankwire.dev/index";
  public static final String ATTEMPT = "rankwire.dev/attempt";

  /** Tells a job's pods from those of an earlier job with the same name. */
  public static final String JOB_UID = "rankwire.dev/job-uid";

  /** An annotation that names the ranks' container, since a webhook may put another first. */
  public static final String MAIN_CONTAINER = "rankwire.dev/main-container";

  private PodLabels() {}
}
