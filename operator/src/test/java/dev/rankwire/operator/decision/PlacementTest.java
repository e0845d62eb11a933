package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.Node;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  private static final Node RDMA_NODE = Jobs.node("", "rankwire.dev/rdma: 1", "");

  private static World on(List<Node> nodes, String fields) {
    World world = new World(Jobs.job(fields));
    world.nodes = nodes;
    world.settle();
    return world;
  }

  /** Places the first pods, and lets the scheduler refuse the rest. */
  private static World placing(int placed, World world) {
    world.pods.forEach(
        pod -> pod.obstacle = new StatusReason(Reason.Unschedulable, "0/3 nodes are available"));
    world.pods.subList(0, placed).forEach(pod -> pod.place(world.now));
    world.settle();
    return world;
  }

  @Test
  void preferredUsesRdmaOnlyIfTheWholeJobFits() {
    assertThat(on(List.of(RDMA_NODE, RDMA_NODE), "pods: 2").status.attempt().rdma()).isTrue();

    AttemptStatus tooLarge = on(List.of(RDMA_NODE, RDMA_NODE), "pods: 3").status.attempt();
    assertThat(tooLarge.rdma()).isFalse();
    assertThat(tooLarge.warnings())
        .containsExactly(
            "using TCP instead of RDMA: the job needs 3 pods with rankwire.dev/rdma; 2 fit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                           | cpu: 4               | pods: 2                                    | 0
          ''                           | rankwire.dev/rdma: 0 | pods: 2                                    | 1
          rankwire.dev/rdma.rails: "1" | example.com/fast: 1  | pods: 2                                    | 1
          ''                           | cpu: 4               | pods: 2, rdma: {resources: {a.io/rdma: 1}} | 1
          """)
  void tcpIsAFallbackOnlyWhereThereIsRdmaToExpect(
      String labels, String allocatable, String fields, int warnings) {
    AttemptStatus attempt =
        on(List.of(Jobs.node(labels, allocatable, "")), fields).status.attempt();

    assertThat(attempt.rdma()).isFalse();
    assertThat(attempt.warnings()).hasSize(warnings);
  }

  @Test
  void disabledAsksForNothingAndSaysNothing() {
    AttemptStatus attempt = on(List.of(RDMA_NODE), "rdma: {mode: Disabled}").status.attempt();

    assertThat(attempt.rdma()).isFalse();
    assertThat(attempt.warnings()).isEmpty();
  }

  @Test
  void requiredWaitsAndSaysForWhat() {
    World some =
        placing(3, on(List.of(RDMA_NODE, RDMA_NODE, RDMA_NODE), "pods: 4, rdma: {mode: Required}"));
    assertThat(some.status.message())
        .isEqualTo(
            "needs 4 pods with rankwire.dev/rdma; 3 fit. The scheduler says: 0/3 nodes are available");

    assertThat(some.after(3600).attempt().number()).isEqualTo(1);
    assertThat(some.pods).hasSize(4);

    World none = placing(0, on(List.of(), "pods: 2, rdma: {mode: Required}"));
    assertThat(none.after(3600).message()).startsWith("needs 2 pods with rankwire.dev/rdma; 0 fit");
    assertThat(none.pods).hasSize(2).allMatch(pod -> pod.attempt == 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                 | ''                      | 6
          ''                                                 | onePodPerNode: true     | 2
          ''                                                 | topologyKey: rack       | 4
          ''                                                 | topologyKey: absent     | 0
          nodeSelector: {rack: a},                           | ''                      | 2
          nodeName: other,                                   | ''                      | 0
          tolerations: [{operator: Exists}],                 | ''                      | 14
          tolerations: [{key: gpu, value: big}],             | topologyKey: rack       | 10
          tolerations: [{key: gpu, value: small}],           | ''                      | 6
          initContainers: [{resources: {limits: {cpu: 2}}}], | ''                      | 1
          initContainers: [{restartPolicy: Always, resources: {limits: {cpu: 0.5}}}], | '' | 3
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: NotIn, values: [a]}]}]}}}, | '' | 4
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: gen, operator: Gt, values: ["2"]}]}]}}}, | '' | 2
          """)
  void capacityCountsWhatTheSchedulerWould(String podFields, String scheduling, int fit) {
    World world =
        new World(
            Jobs.job(
                "pods: 99, scheduling: {%s}, template: {spec: {%s containers: [{command: [run], resources: {requests: {cpu: 500m}}}]}}"
                    .formatted(scheduling, podFields)));
    world.nodes =
        List.of(
            Jobs.node("rack: a, gen: '3'", "cpu: 1", ""),
            Jobs.node("rack: b", "cpu: 2", "{key: soft, effect: PreferNoSchedule}"),
            Jobs.node("rack: a", "cpu: 4", "{key: gpu, value: big, effect: NoSchedule}"));

    assertThat(Capacity.of(world.observe(), false).fit()).isEqualTo(fit);
  }

  @Test
  void theYoungerOfTwoPartlyPlacedJobsGivesWayUncountedAndWaitsItsTurn() {
    World older = placing(1, World.pending("pods: 2"));
    World younger = placing(1, World.pending("pods: 2"));
    assertThat(PartialPlacement.waitsForCapacity(older.status)).isTrue();
    older.otherJobWaits = true;
    younger.olderJobWaits = true;

    assertThat(younger.after(10).reason()).isEqualTo("WaitingForTurn");
    assertThat(older.after(50).attempt().live()).isTrue();
    younger.failAll(LifecycleTest.TERMINATED);
    assertThat(younger.after(60).attempt().number()).isEqualTo(1);

    younger.olderJobWaits = false;
    assertThat(younger.after(0).attempt().number()).isEqualTo(2);
    assertThat(younger.status.restarts()).isZero();
  }

  @Test
  void aJobOfOnePodHasNothingToFallBackFrom() {
    assertThat(World.pending("ranksPerPod: 4").status.attempt().warnings()).isEmpty();
  }

  @Test
  void aQuotaMakesRivalsOnlyInsideItsNamespace() {
    World world = new World(Jobs.job(""));
    world.write(JobDecider.decide(world.observe()).status());
    world.refusal =
        new Observation.Refusal(new StatusReason(Reason.QuotaExceeded, ""), false, world.now);
    MpiJob waiting = Jobs.resource("waiting", "");
    waiting.setStatus(world.after(0));
    MpiJob job = Jobs.resource("job", "");
    job.getMetadata().setUid("u2");
    assertThat(
            PartialPlacement.isRival(waiting.getMetadata(), waiting.getStatus(), job.getMetadata()))
        .isTrue();

    job.getMetadata().setNamespace("another-team");
    assertThat(
            PartialPlacement.isRival(waiting.getMetadata(), waiting.getStatus(), job.getMetadata()))
        .isFalse();
  }

  @Test
  void aJobThatCanNeverFitBlocksNobody() {
    World world = placing(1, on(List.of(RDMA_NODE), "pods: 2, rdma: {mode: Required}"));
    world.otherJobWaits = true;

    assertThat(world.after(10).attempt().live()).isFalse();
    assertThat(world.status.message()).contains("needs 2 pods with rankwire.dev/rdma; 1 fit");
    assertThat(PartialPlacement.waitsForCapacity(world.status)).isFalse();
  }

  @Test
  void aGangSchedulersPodsAreLeftToIt() {
    World world = placing(1, World.pending("pods: 2, scheduling: {gang: Volcano}"));

    assertThat(world.after(600).attempt().number()).isEqualTo(1);
    assertThat(world.status.attempt().live()).isTrue();
  }
}
