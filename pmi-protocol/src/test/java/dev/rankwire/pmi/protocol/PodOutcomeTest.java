package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.Failure.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodOutcomeTest {
  private static final Failure FAILURE =
      new Failure(Kind.EXITED, 1, 3, 139, "was killed: by SIGSEGV");

  @Test
  void survivesItsTextEvenWhenTheOutputLooksLikeAField() {
    PodOutcome outcome =
        new PodOutcome(
            FAILURE,
            true,
            false,
            List.of("shm", "tcp"),
            List.of("slow"),
            List.of("status: 0", "", "é"));
    assertThat(PodOutcome.parse(outcome.encode())).contains(outcome);
    assertThat(PodOutcome.parse("runtime's words: " + outcome.encode() + "later: field\n"))
        .contains(outcome);
  }

  @Test
  void aSuccessHasNoFailure() {
    PodOutcome outcome = new PodOutcome(null, false, false, List.of("shm"), List.of(), List.of());
    assertThat(PodOutcome.parse(outcome.encode())).contains(outcome);
    assertThat(outcome.exitStatus()).isZero();
  }

  @Test
  void keepsTheNewestOutputThatFits() {
    List<String> lines = IntStream.range(0, 100).mapToObj(i -> "€".repeat(60) + i).toList();
    String text = new PodOutcome(FAILURE, true, false, List.of("tcp"), lines, lines).encode();
    assertThat(text.getBytes(UTF_8).length).isLessThanOrEqualTo(PodOutcome.MAX_BYTES);
    assertThat(PodOutcome.parse(text).orElseThrow().lastOutput())
        .endsWith(lines.get(98), lines.get(99));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "OOMKilled", "rankwire-outcome: 1\n", "rankwire-outcome: 1\nkind: NEW\n"})
  void otherTextIsNoOutcome(String text) {
    assertThat(PodOutcome.parse(text)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0,1", "256,1", "-1,255", "7,7"})
  void aFailureNeverHasTheStatusOfASuccess(int code, int status) {
    assertThat(new Failure(Kind.ABORTED, 0, 0, code, "").status()).isEqualTo(status);
  }
}
