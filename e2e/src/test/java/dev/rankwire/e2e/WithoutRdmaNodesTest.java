package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

@ClusterTest
class WithoutRdmaNodesTest {
  @Test
  void aRequiredJobWaitsAndSaysWhy(Sandbox sandbox) {
    sandbox.apply(RdmaJobs.manifest("Required")).orThrow();

    Cluster.await("the reason")
        .untilAsserted(
            () ->
                assertThat(sandbox.job(RdmaJobs.NAME).getAdditionalProperties().toString())
                    .contains("needs 2 pods with rankwire.dev/rdma; 0 fit"));
    Cluster.await("the pods").until(() -> sandbox.pods(RdmaJobs.NAME).size() == 2);
    assertThat(sandbox.pods(RdmaJobs.NAME)).allMatch(pod -> pod.getSpec().getNodeName() == null);
  }

  @Test
  void aPreferredJobThatNamesItsDevicesSucceedsOnTcpAndSaysWhy(Sandbox sandbox) {
    sandbox.apply(RdmaJobs.manifest("Preferred, resources: {rankwire.dev/rdma: 1}")).orThrow();

    Object transports = sandbox.awaitPhase(RdmaJobs.NAME, "Succeeded").get("status", "transports");
    assertThat(transports).asString().contains("tcp").doesNotContain("verbs");
    assertThat(sandbox.logs(RdmaJobs.NAME)).contains(Examples.SMALL_HEAT_RESULT);
    Cluster.await("the Event")
        .untilAsserted(
            () ->
                assertThat(sandbox.kubectl("get", "events").orThrow())
                    .contains("RdmaFallback", "rankwire.dev/rdma"));
  }
}
