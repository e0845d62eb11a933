package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class LeanSerializationTest {
  @Test
  void aWatchedObjectLosesItsBulkAndNothingElse() {
    KubernetesSerialization lean = LeanSerialization.create();
    String event =
        """
        {"type": "ADDED", "object": {"apiVersion": "v1", "kind": "Node",
          "metadata": {"name": "n1", "novel": "kept", "managedFields": [{"manager": "kubelet"}]},
          "status": {"allocatable": {"cpu": "4"}, "images": [{"names": ["app"]}]}}}
        """;

    assertThat(lean.asJson(lean.unmarshal(event, WatchEvent.class).getObject()))
        .contains("n1", "kept", "cpu")
        .doesNotContain("managedFields", "images");
  }
}
