package dev.rankwire.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadingTest {
  private static final Reading START = new Reading(5, 5, 5, 5, 5, 5);

  @Test
  void aFramedMessageCountsTheCopyOutOfItsFrame() {
    Reading end = new Reading(5 + 10, 5 + 1, 5 + 1000, 5, 5, 5 + 40_000);
    assertThat(end.rowSince(START, "array", 100, 10))
        .isEqualTo("| array | 100 | 1.00 | 0.10 | 2.00 | 0 | 2.00 | 50.0 |");
  }

  @Test
  void aMessageThatIsReadInPlaceHasNoCopy() {
    Reading end = new Reading(5 + 30, 5 + 10, 5, 5 + 1000, 5 + 640, 5 + 40_000);
    assertThat(end.rowSince(START, "native", 100, 10))
        .isEqualTo("| native | 100 | 3.00 | 1.00 | 0.00 | 64 | 2.00 | 50.0 |");
  }
}
