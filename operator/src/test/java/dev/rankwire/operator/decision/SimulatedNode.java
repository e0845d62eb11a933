package dev.rankwire.operator.decision;

import dev.rankwire.operator.pod.NodeReading;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A machine as it really is, and the Node through which the operator sees it. */
final class SimulatedNode {
  /** Each includes the trouble of those before it. */
  enum Health {
    SOUND,
    KUBELET_STOPPED,
    CUT_OFF,
    SWITCHED_OFF
  }

  final String name;
  final Node node = new Node();
  Health health = Health.SOUND;
  boolean deleted;
  private final NodeCondition ready = new NodeCondition();
  private Instant lastSeen = World.START;
  private Instant lastReport = World.START;

  SimulatedNode(String name) {
    this.name = name;
    node.setMetadata(new ObjectMeta());
    node.getMetadata().setName(name);
    node.setSpec(new NodeSpec());
    node.setStatus(new NodeStatus());
    node.getStatus().setConditions(List.of(ready));
    ready.setType("Ready");
    ready.setStatus("True");
  }

  void holdPods(int count) {
    node.getStatus().setAllocatable(Map.of("pods", new Quantity(Integer.toString(count))));
  }

  boolean hasKubelet() {
    return health == Health.SOUND;
  }

  boolean hasNetwork() {
    return health.compareTo(Health.CUT_OFF) < 0;
  }

  boolean isOutOfService() {
    return deleted || !node.getSpec().getTaints().isEmpty();
  }

  void taint() {
    node.getSpec()
        .setTaints(List.of(new Taint("NoExecute", NodeReading.OUT_OF_SERVICE_TAINT, null, null)));
  }

  /** A silence takes 50 seconds to show, and a kubelet rewrites an unchanged status only rarely. */
  void report(Instant now) {
    lastSeen = hasKubelet() ? now : lastSeen;
    String status = now.isBefore(lastSeen.plusSeconds(50)) ? "True" : "Unknown";
    boolean changed = !status.equals(ready.getStatus());
    if (changed) {
      ready.setStatus(status);
      ready.setLastTransitionTime(now.toString());
    }
    if (hasKubelet() && (changed || !now.isBefore(lastReport.plusSeconds(60)))) {
      lastReport = now;
      ready.setLastHeartbeatTime(now.toString());
    }
  }
}
