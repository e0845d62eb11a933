package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import org.junit.jupiter.api.Test;

class ClusterCacheTest {
  private static String ownerOfPodIn(String namespace) {
    return ClusterCache.ownerOf(
        Jobs.YAML.unmarshal(
            "metadata: {namespace: %s, labels: {rankwire.dev/job-uid: u1}}".formatted(namespace),
            CachedPod.class));
  }

  @Test
  void aPodInAnotherNamespaceCannotPassForAJobs() {
    assertThat(ClusterCache.asOwner(Jobs.resource("heat", "").getMetadata()))
        .isEqualTo(ownerOfPodIn("team"))
        .isNotEqualTo(ownerOfPodIn("other"));
  }
}
