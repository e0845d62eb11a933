package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.Topology;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyDomainsTest {
  private static final List<Node> NODES =
      List.of(
          Jobs.node("rack: a", "cpu: 2", ""),
          Jobs.node("rack: b", "cpu: 2", ""),
          Jobs.node("rack: b", "cpu: 2", ""),
          Jobs.node("rack: c", "cpu: 8", ""));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | topologyKey: rack | '' | a b b c
          3 | topologyKey: rack | '' | b b c
          8 | topologyKey: rack | '' | c
          9 | topologyKey: rack | '' | a b b c
          8 | ''                | '' | a b b c
          3 | topologyKey: rack | affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [b]}]}, {matchExpressions: [{key: rack, operator: In, values: [a]}]}]}}}, | b b
          """)
  void theFirstPodCannotLandWhereTheOthersCouldNotFollow(
      int pods, String scheduling, String podFields, String racks) {
    World world =
        World.pending(
            "pods: %d, scheduling: {%s}, template: {spec: {%s containers: [{command: [run], resources: {requests: {cpu: 1}}}]}}"
                .formatted(pods, scheduling, podFields));
    world.nodes = NODES;
    Pod pod = new Pod();
    pod.setSpec(new PodSpecBuilder(world.job.roleOf(0).template().getSpec()).build());

    Topology.avoiding(
        pod,
        world.job.scheduling(),
        TopologyDomains.domainsToAvoid(world.observe(), world.status.attempt()));

    assertThat(NODES)
        .filteredOn(node -> NodeEligibility.allows(node, pod.getSpec()))
        .extracting(node -> node.getMetadata().getLabels().get("rack"))
        .containsExactly(racks.split(" "));
  }
}
