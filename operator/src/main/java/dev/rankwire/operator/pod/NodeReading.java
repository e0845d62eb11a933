package dev.rankwire.operator.pod;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.Reason;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds to a {@link JobPod} what its node says of it. */
public final class NodeReading {
  public static final String OUT_OF_SERVICE_TAINT = "node.kubernetes.io/out-of-service";

  /** A kubelet that restarts says "not ready" for a moment, and its pods run on. */
  private static final Duration NOT_READY_TIMEOUT = Duration.ofSeconds(45);

  private static final StatusReason LOST =
      new StatusReason(Reason.NodeLost, "was lost with its node");

  private NodeReading() {}

  /** {@code node} is the pod's node, or null if it has none or that node is unknown. */
  public static JobPod apply(JobPod pod, @Nullable Node node, Instant now) {
    JobPod.Placement placement = pod.placement();
    // A node that is unknown may be merely new, unless the pod has already run on it.
    if (placement == null || (node == null && pod.agentStarted() == null)) {
      return pod;
    }
    JobPod.NodeState state = state(node, now);
    if (state == JobPod.NodeState.REACHABLE) {
      return pod;
    }
    // The pods of a lost node get deleted, so that says less than the loss does.
    StatusReason own = pod.disruption();
    return new JobPod(
        pod.name(),
        pod.attempt(),
        pod.index(),
        new JobPod.Placement(placement.node(), placement.since(), state),
        pod.activity(),
        pod.gracePeriod(),
        pod.deletion(),
        pod.hasFinalizer(),
        pod.agentStarted(),
        pod.exit(),
        pod.mainContainer(),
        pod.ended(),
        own == null || own.equals(PodReading.DELETED) ? LOST : own,
        pod.fault(),
        pod.obstacle());
  }

  /** The node's Ready condition, if it has one. */
  public static Optional<NodeCondition> readiness(Node node) {
    return Stream.ofNullable(node.getStatus())
        .flatMap(nodeStatus -> nodeStatus.getConditions().stream())
        .filter(condition -> "Ready".equals(condition.getType()))
        .findFirst();
  }

  /**
   * {@code node} is null if it has been deleted. As in Kubernetes, the taint counts only on a node
   * that is not ready.
   */
  public static JobPod.NodeState state(@Nullable Node node, Instant now) {
    if (node == null) {
      return JobPod.NodeState.OUT_OF_SERVICE;
    }
    NodeCondition ready = readiness(node).orElse(null);
    if (ready == null || "True".equals(ready.getStatus())) {
      return JobPod.NodeState.REACHABLE;
    }
    if (Stream.ofNullable(node.getSpec())
        .flatMap(spec -> spec.getTaints().stream())
        .anyMatch(taint -> OUT_OF_SERVICE_TAINT.equals(taint.getKey()))) {
      return JobPod.NodeState.OUT_OF_SERVICE;
    }
    Instant since = timeOr(now, ready.getLastTransitionTime());
    return "Unknown".equals(ready.getStatus()) || since.plus(NOT_READY_TIMEOUT).isBefore(now)
        ? JobPod.NodeState.LOST
        : JobPod.NodeState.REACHABLE;
  }

  /** For how long after {@code start} the kubelet has been ready, by its own latest report. */
  public static Duration readyAfter(Node node, Instant start) {
    return readiness(node)
        .filter(ready -> "True".equals(ready.getStatus()))
        .map(
            ready -> {
              Instant since = timeOr(start, ready.getLastTransitionTime());
              return Duration.between(
                  since.isAfter(start) ? since : start,
                  timeOr(start, ready.getLastHeartbeatTime()));
            })
        .orElse(Duration.ZERO);
  }

  private static Instant timeOr(Instant fallback, @Nullable String text) {
    return requireNonNullElse(PodReading.time(text), fallback);
  }
}
