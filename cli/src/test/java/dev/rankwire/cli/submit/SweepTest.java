package dev.rankwire.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          A=x,../y,a=b        | [{A=x}, {A=../y}, {A=a=b}]
          A=-1..1,8           | [{A=-1}, {A=0}, {A=1}, {A=8}]
          A=10..0..4          | [{A=10}, {A=6}, {A=2}]
          A=0..0.3..0.1       | [{A=0.0}, {A=0.1}, {A=0.2}, {A=0.3}]
          A=09..10            | [{A=09}, {A=10}]
          A=1,2 B=x,y         | [{A=1, B=x}, {A=1, B=y}, {A=2, B=x}, {A=2, B=y}]
          """)
  void valuesRangesAndCombinations(String options, String jobs) {
    assertThat(Sweep.combinationsOf(List.of(options.split(" ")))).hasToString(jobs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          A                          | as in SIZE=8,16
          1A=2                       | as in SIZE=8,16
          A=1,,2                     | a value is empty
          A=1..5..0                  | step cannot be 0
          A=1 A=2                    | swept twice
          A=0..999999999999999999    | at most 1000 jobs
          A=1..40 B=1..26            | at most 1000 jobs
          """)
  void aMistakeIsNamed(String options, String message) {
    assertThatThrownBy(() -> Sweep.combinationsOf(List.of(options.split(" "))))
        .hasMessageContaining(message);
  }
}
