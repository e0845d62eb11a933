package dev.rankwire.operator.pod;

import java.util.regex.Pattern;

/**
 * The few facts that Kubernetes gives only as the text of a message. No other class of the operator
 * reads such text: decisions get a reason or a flag.
 */
public final class KubernetesMessages {
  private static final Pattern OWN_DISK_LIMIT =
      Pattern.compile("exceeds the total limit|exceeded its local ephemeral|Usage of EmptyDir");

  private KubernetesMessages() {}

  /** An eviction has the same reason whether the pod passed its own limit or the node is full. */
  static boolean isOwnDiskLimit(String eviction) {
    return OWN_DISK_LIMIT.matcher(eviction).find();
  }

  /** An admission policy refuses with the same code as validation does. */
  public static boolean isDeniedByPolicy(String refusal) {
    return refusal.contains("denied");
  }

  /** An unknown field is refused with the same code as a webhook uses. */
  public static boolean isMalformedPod(String refusal) {
    return refusal.contains("cannot be handled as a Pod");
  }

  /** A quota refuses with the same code as RBAC and Pod Security do. */
  public static boolean isQuotaExceeded(String refusal) {
    return refusal.contains("exceeded quota");
  }

  /** A quota on {@code count/pods} counts finished pods, and one on {@code pods} does not. */
  public static boolean countsFinishedPods(String refusal) {
    return refusal.contains("count/pods=");
  }

  public static boolean isOwnerKindUnknown(String refusal) {
    return refusal.contains("cannot find RESTMapping");
  }
}
