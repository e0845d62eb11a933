package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import org.junit.jupiter.api.Test;

@ClusterTest
record SpawningJobsTest(Sandbox sandbox) {
  /** Each pod has one rank of the job's own, so only a spawned rank can have shared memory. */
  @Test
  void spawnedRanksRunInTheJobsPods() {
    sandbox.applyExample("workers");
    GenericKubernetesResource job = sandbox.awaitPhase("workers", "Succeeded");

    assertThat(sandbox.logs("workers")).contains("3 workers found 9592 primes below 100000");
    assertThat(sandbox.pods("workers")).hasSize(2);
    assertThat(job.<List<String>>get("status", "transports")).contains("shm", "tcp");
  }
}
