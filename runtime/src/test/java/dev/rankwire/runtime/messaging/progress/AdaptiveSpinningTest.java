package dev.rankwire.runtime.messaging.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AdaptiveSpinningTest {
  private static final long BRIEF = 3_000;
  private static final long TIME_SLICE = 3_000_000;

  private final AdaptiveSpinning spinning = new AdaptiveSpinning(1_000);

  private void waitsThatOneYieldEnds(int count, long nanos) {
    for (int i = 0; i < count; i++) {
      spinning.onFirstYield(nanos);
    }
  }

  @Test
  void aRankThatSharesItsCoreWithItsPeerStopsSpinningAndLaterTriesAgain() {
    waitsThatOneYieldEnds(2, BRIEF);
    assertThat(spinning.limit()).isZero();
    assertThat(spinning.isCoreShared()).isTrue();

    waitsThatOneYieldEnds(AdaptiveSpinning.WAITS_WITHOUT_SPINS, BRIEF);
    assertThat(spinning.limit()).isEqualTo(1_000);
  }

  @Test
  void longWaitsOnAnIdleCoreChangeNothing() {
    for (int i = 0; i < 10; i++) {
      spinning.onFirstYield(BRIEF);
      spinning.onLaterYield();
    }
    assertThat(spinning.limit()).isEqualTo(1_000);
  }

  @Test
  void aRankWhoseYieldsGoToOtherWorkSpins() {
    waitsThatOneYieldEnds(10, TIME_SLICE);
    assertThat(spinning.limit()).isEqualTo(1_000);

    waitsThatOneYieldEnds(2, BRIEF);
    waitsThatOneYieldEnds(1, TIME_SLICE);
    assertThat(spinning.limit()).isEqualTo(1_000);
  }
}
