package dev.rankwire.agent.mpiexec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.rank.PodPlan.Program;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankMappingTest {
  /** The job has three pods of two slots. A pod's list has its ranks of each program. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a               | [[2], [2], [2]]
          -n 1 a          | [[1]]
          -n 3 a          | [[2], [1]]
          -ppn 1 a        | [[1], [1], [1]]
          -n 8 a          | [[3], [3], [2]]
          a : -n 3 b : c  | [[1, 1, 0], [0, 2, 0], [0, 0, 1]]
          """)
  void podsAreFilledInOrder(String line, String expected) {
    RankMapping placement =
        RankMapping.of(new MpiexecLine(List.of(line.split(" ")), Map.of()), 3, 2);
    assertThat(
            IntStream.range(0, placement.shape().pods())
                .mapToObj(pod -> placement.programsOf(pod).stream().map(Program::ranks).toList())
                .toList())
        .hasToString(expected);
  }
}
