package dev.rankwire.pmi.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessMappingTest {
  @Test
  void numbersRanksPodByPod() {
    assertThat(ProcessMapping.of(new JobShape(3, 2))).isEqualTo("(vector,(0,3,2))");
    assertThat(ProcessMapping.parse("(vector,(0,3,2))", 6)).containsExactly(0, 0, 1, 1, 2, 2);
  }

  @Test
  void repeatsItsBlocksUntilEveryRankHasANode() {
    assertThat(ProcessMapping.parse("(vector,(0,1,1))", 3)).containsExactly(0, 0, 0);
    assertThat(ProcessMapping.parse("(vector,(0,1,2),(1,2,1))", 7))
        .containsExactly(0, 0, 1, 2, 0, 0, 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "(vector,())", "(vector,(0,0,1))", "(vector,(0,1))", "(vector,(a,1,1))"})
  void refusesAMalformedOne(String mapping) {
    assertThatThrownBy(() -> ProcessMapping.parse(mapping, 2))
        .isInstanceOf(ProtocolException.class);
  }
}
