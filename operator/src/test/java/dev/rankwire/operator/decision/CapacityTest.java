package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
  private static String needing(int cores) {
    return "{spec: {containers: [{command: [run], resources: {requests: {cpu: %d}}}]}}"
        .formatted(cores);
  }

  /** The other pods need 2 cores each, so the three nodes would hold 1, 1 and 2 of them. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5 | 1 | ''                  | 5 | 0
          5 | 2 | ''                  | 4 | 1
          5 | 4 | ''                  | 3 | 1
          3 | 4 | ''                  | 3 | 0
          3 | 5 | ''                  | 2 | 1
          4 | 1 | onePodPerNode: true | 3 | 1
          3 | 1 | topologyKey: rack   | 3 | 1
          3 | 2 | topologyKey: rack   | 2 | 2
          """)
  void podZeroAndTheOthersShareTheNodes(
      int pods, int leaderCores, String scheduling, int fit, int domainsTooSmall) {
    World world =
        World.pending(
            "pods: %d, scheduling: {%s}, template: %s, leaderTemplate: %s"
                .formatted(pods, scheduling, needing(2), needing(leaderCores)));
    world.nodes =
        List.of(
            Jobs.node("rack: a", "cpu: 2", ""),
            Jobs.node("rack: a", "cpu: 3", ""),
            Jobs.node("rack: b", "cpu: 4", ""));

    Capacity capacity = Capacity.of(world.observe(), false);
    assertThat(capacity.fit()).isEqualTo(fit);
    assertThat(capacity.tooSmall()).hasSize(domainsTooSmall);
  }
}
