package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that need the same nodes, with and without a gang scheduler. */
@ClusterTest
record CompetingJobsTest(Cluster cluster, Sandbox sandbox) {

  @Test
  void twoJobsThatEachHoldHalfOfWhatTheyNeedBothSucceed() {
    // A pod takes a whole worker.
    String slot = sandbox.offerOnEachWorker(1);
    List<TestJob> jobs = new ArrayList<>();
    for (String name : List.of("elder", "younger")) {
      TestJob job =
          new TestJob(cluster, sandbox, name, "true")
              .spec("pods: 2, rdma: {mode: Disabled}")
              .pod("schedulingGates: [{name: test}]")
              .container("resources: {limits: {" + slot + ": 1}}")
              .apply();
      job.untilReason("Queued");
      jobs.add(job);
    }
    // Opening the gates in turns gives each job one of the two workers.
    for (TestJob job : jobs) {
      openGate(job.pods().getFirst()).orThrow();
      Cluster.await("a pod to be placed")
          .until(() -> job.pods().getFirst().getSpec().getNodeName() != null);
    }
    jobs.forEach(job -> openGate(job.pods().getLast()).orThrow());

    Cluster.await("both jobs to end")
        .until(
            () -> {
              // Later attempts have the gate too. A pod may go before it is patched, and then needs
              // no patch.
              jobs.stream()
                  .filter(job -> job.status().reason().equals("Queued"))
                  .flatMap(job -> job.pods().stream())
                  .forEach(this::openGate);
              return jobs.stream().allMatch(job -> job.status().phase().isFinal());
            });
    assertThat(jobs).allMatch(job -> job.until(Phase.Succeeded).restarts() == 0);
    assertThat(jobs.getLast().status().attempt().number())
        .as("the younger gave way")
        .isGreaterThan(1);
  }

  private Result openGate(Pod pod) {
    return sandbox.kubectl(
        "patch", "pod", pod.getMetadata().getName(), "-p", "{\"spec\":{\"schedulingGates\":null}}");
  }

  @ParameterizedTest
  @CsvSource({
    "Volcano, scheduling.volcano.sh, v1beta1",
    "SchedulerPlugins, scheduling.x-k8s.io, v1alpha1"
  })
  void anAttemptHasAPodGroupForAsLongAsItLives(String gang, String group, String version) {
    String podGroups = "podgroups." + group;
    cluster.kubectl("delete", "crd", podGroups, "--ignore-not-found").orThrow();
    TestJob job =
        new TestJob(cluster, sandbox, "gang", "true")
            .spec("pods: 2, scheduling: {gang: " + gang + "}")
            .apply();
    assertThat(job.untilReason("CreationRefused").message())
        .contains("is its gang scheduler installed?");

    sandbox
        .apply(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: %s, annotations: {api-approved.kubernetes.io: "unapproved, for a test"}}
            spec:
              group: %s
              scope: Namespaced
              names: {kind: PodGroup, plural: podgroups}
              versions:
                - name: %s
                  served: true
                  storage: true
                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """
                .formatted(podGroups, group, version))
        .orThrow();
    job.untilReason("Scheduling");
    Supplier<String> minMembers =
        () ->
            sandbox
                .kubectl("get", podGroups, "-o", "jsonpath={.items[*].spec.minMember}")
                .orThrow();
    // The API server serves a new kind before it lists it among those that kubectl may ask for.
    Cluster.await("kubectl to know PodGroups")
        .until(() -> sandbox.kubectl("get", podGroups).status() == 0);
    assertThat(minMembers.get()).isEqualTo("2");

    job.spec("suspend: true").apply();
    Cluster.await("the PodGroup to go").until(() -> minMembers.get().isEmpty());
  }
}
