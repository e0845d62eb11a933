package dev.rankwire.operator.pod;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds to a {@link JobPod} what its node says of it. */
public final class NodeReading {
  /** A kubelet that restarts says "not ready" for a moment, and its pods run on. */
  private static final Duration NOT_READY_PATIENCE = Duration.ofSeconds(45);

  private static final Remark LOST = new Remark("NodeLost", "was lost with its node");

  private NodeReading() {}

  /** {@code node} is the pod's node, or null if it has none or that node is unknown. */
  public static JobPod apply(JobPod pod, @Nullable Node node, Instant now) {
    JobPod.Placement placement = pod.placement();
    // A node that is unknown may be merely new, unless the pod has already run on it.
    if (placement == null || !(node == null ? pod.agentStarted() != null : isLost(node, now))) {
      return pod;
    }
    // The pods of a lost node get deleted, so that says less than the loss does.
    Remark own = pod.disruption();
    return new JobPod(
        pod.name(),
        pod.attempt(),
        pod.index(),
        new JobPod.Placement(placement.node(), placement.since(), true),
        pod.activity(),
        pod.deleteBy(),
        pod.held(),
        pod.agentStarted(),
        pod.exit(),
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

  private static boolean isLost(Node node, Instant now) {
    NodeCondition ready = readiness(node).orElse(null);
    if (ready == null || "True".equals(ready.getStatus())) {
      return false;
    }
    Instant since = PodReading.time(ready.getLastTransitionTime());
    return "Unknown".equals(ready.getStatus())
        || (since != null && since.plus(NOT_READY_PATIENCE).isBefore(now));
  }
}
