package dev.rankwire.agent.spawn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.ProcessMapping;
import dev.rankwire.pmi.protocol.SpawnRequest;
import dev.rankwire.pmi.protocol.SpawnRequest.Program;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpawnPlacementTest {
  /** Pod 1 is the emptiest, and a rank of pod 2 asks. */
  private static List<Integer> place(Program... programs) {
    return new SpawnPlacement(List.of("a", "b", "c"), Map.of(0, 2, 1, 1, 2, 2), 2)
        .of(new SpawnRequest(List.of(programs), Map.of()));
  }

  private static Program anywhere(int ranks) {
    return new Program(List.of("x"), ranks, Map.of());
  }

  private static Program on(String host, int ranks) {
    return new Program(List.of("x"), ranks, Map.of("host", host));
  }

  @Test
  void ranksFillTheEmptiestPodsInRuns() {
    assertThat(place(anywhere(1))).containsExactly(1);
    List<Integer> pods = place(anywhere(2), anywhere(3));
    assertThat(pods).containsExactly(0, 0, 1, 1, 2);
    assertThat(ProcessMapping.of(pods)).isEqualTo("(vector,(0,2,2),(2,1,1))");
  }

  @Test
  void aHostIsAnAddressAnIndexOrTheAskersOwnAndCountsAsLoad() {
    List<Integer> pods = place(on("localhost", 1), anywhere(1), on("b", 2), on("2", 1));
    assertThat(pods).containsExactly(2, 0, 1, 1, 2);
    assertThat(ProcessMapping.parse(ProcessMapping.of(pods), 5)).containsExactly(0, 1, 2, 2, 0);
  }

  @Test
  void anUnknownOrOverfullPodIsRefused() {
    assertThatThrownBy(() -> place(on("3", 1))).hasMessageContaining("no pod '3'");
    assertThat(place(on("b", SpawnPlacement.MAX_RANKS_PER_POD - 1))).containsOnly(1);
    assertThatThrownBy(() -> place(on("b", SpawnPlacement.MAX_RANKS_PER_POD)))
        .hasMessageContaining("at most 4096");
  }
}
