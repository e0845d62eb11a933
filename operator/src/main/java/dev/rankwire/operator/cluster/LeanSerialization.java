package dev.rankwire.operator.cluster;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * Skips the bulky fields that the operator never reads, so that its caches do not hold them. The
 * API server keeps an object's managed fields when an update leaves them out.
 */
public final class LeanSerialization {
  @JsonIgnoreProperties("managedFields")
  private interface WithoutManagedFields {}

  @JsonIgnoreProperties("images")
  private interface WithoutImages {}

  private LeanSerialization() {}

  public static KubernetesSerialization create() {
    return new KubernetesSerialization(
        new ObjectMapper()
            .addMixIn(ObjectMeta.class, WithoutManagedFields.class)
            .addMixIn(NodeStatus.class, WithoutImages.class),
        true);
  }
}
