package dev.rankwire.operator.cluster;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * Skips, while it parses, what the operator never reads, so that its caches do not hold it. The API
 * server keeps an object's managed fields when an update leaves them out.
 */
public final class LeanSerialization {
  @JsonIgnoreProperties("managedFields")
  private interface WithoutManagedFields {}

  interface LeanNode {
    @JsonIgnoreProperties({"annotations", "managedFields"})
    void setMetadata(ObjectMeta metadata);
  }

  @JsonIncludeProperties({"taints", "unschedulable"})
  private interface LeanNodeSpec {}

  @JsonIncludeProperties({"allocatable", "conditions"})
  private interface LeanNodeStatus {}

  @JsonIncludeProperties({"type", "status", "lastTransitionTime", "lastHeartbeatTime"})
  private interface LeanNodeCondition {}

  private LeanSerialization() {}

  public static KubernetesSerialization create() {
    KubernetesSerialization lean =
        new KubernetesSerialization(
            new ObjectMapper()
                .addMixIn(ObjectMeta.class, WithoutManagedFields.class)
                .addMixIn(Node.class, LeanNode.class)
                .addMixIn(NodeSpec.class, LeanNodeSpec.class)
                .addMixIn(NodeStatus.class, LeanNodeStatus.class)
                .addMixIn(NodeCondition.class, LeanNodeCondition.class),
            true);
    // A watch finds its objects' class by their kind.
    lean.registerKubernetesResource(CachedPod.class);
    lean.registerKubernetesResource(CachedWorkload.class);
    lean.registerKubernetesResource(CachedJob.Native.class);
    lean.registerKubernetesResource(CachedJob.Kubeflow.class);
    return lean;
  }
}
