package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.kind.NativeJob;
import io.fabric8.kubernetes.api.model.Pod;
import org.junit.jupiter.api.Test;

class ClusterCacheTest {
  private static String ownerOfPodIn(String namespace) {
    return ClusterCache.ownerOf(
        Jobs.YAML.unmarshal(
            "metadata: {namespace: %s, labels: {rankwire.dev/job-uid: u1}}".formatted(namespace),
            Pod.class));
  }

  @Test
  void aPodInAnotherNamespaceCannotPassForAJobs() {
    assertThat(ClusterCache.asOwner(new NativeJob(Jobs.resource("heat", ""))))
        .isEqualTo(ownerOfPodIn("team"))
        .isNotEqualTo(ownerOfPodIn("other"));
  }
}
