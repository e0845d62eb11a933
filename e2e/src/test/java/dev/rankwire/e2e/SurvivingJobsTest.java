package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code failurePolicy.onRankFailure: Continue}, from the manifest to the status. */
@ClusterTest
record SurvivingJobsTest(Sandbox sandbox) {
  @Test
  void theJobSucceedsInItsFirstAttemptAndItsStatusNamesTheLostRank() {
    sandbox.applyExample("survivors");
    GenericKubernetesResource job = sandbox.awaitPhase("survivors", "Succeeded");

    assertThat(job.<Integer>get("status", "attempt", "number")).isEqualTo(1);
    assertThat(job.<List<String>>get("status", "attempt", "warnings"))
        .contains(SurvivalTest.EXAMPLE_LOSS);
    assertThat(sandbox.logs("survivors"))
        .contains(SurvivalTest.EXAMPLE_RESULT, SurvivalTest.EXAMPLE_LOSS);
  }
}
