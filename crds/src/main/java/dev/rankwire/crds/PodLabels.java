package dev.rankwire.crds;

import java.util.regex.Pattern;

/** The labels and annotations on a job's pods that both the operator and its clients read. */
public final class PodLabels {
  public static final String JOB = "rankwire.dev/job";
  public static final String INDEX = "rankwire.dev/index";

  /** The attempt that created the pod. Restarts in place run later ones in it. */
  public static final String ATTEMPT = "rankwire.dev/attempt";

  /** {@link PodSetStatus#firstAttempt}, on the pods of a job that has one. */
  public static final String FIRST_ATTEMPT = "rankwire.dev/first-attempt";

  /** On the pod that waits for room for an elastic job to grow into. It has no {@link #ATTEMPT}. */
  public static final String PLACEHOLDER = "rankwire.dev/placeholder";

  /** Tells a job's pods from those of an earlier job with the same name. */
  public static final String JOB_UID = "rankwire.dev/job-uid";

  /** An annotation that names the ranks' container, since a webhook may put another first. */
  public static final String MAIN_CONTAINER = "rankwire.dev/main-container";

  /** The user's label that puts a job or its pods in a queue of Kueue's. */
  public static final String KUEUE_QUEUE = "kueue.x-k8s.io/queue-name";

  /** The user's annotation that does the same for Volcano. */
  public static final String VOLCANO_QUEUE = "scheduling.volcano.sh/queue-name";

  private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");

  private PodLabels() {}

  /** Whether this can be a label's value, or the part of its key after the slash. */
  public static boolean isWord(String text) {
    return WORD.matcher(text).matches();
  }
}
