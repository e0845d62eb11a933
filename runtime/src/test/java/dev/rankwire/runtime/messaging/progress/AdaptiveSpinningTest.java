package dev.rankwire.runtime.messaging.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AdaptiveSpinningTest {
  private static final long BRIEF = 3_000;
  private static final long TIME_SLICE = 3_000_000;

  private final AdaptiveSpinning spinning = new AdaptiveSpinning(1_000);

  private void waitsThatOneYieldEnds(int count, long nanos) {
    for (int i = 0; i < count; i++) {
      for (int idlePolls = 0; idlePolls < spinning.limit(); idlePolls++) {
        spinning.onSpin(idlePolls);
      }
      spinning.onFirstYield(nanos);
    }
  }

  private void waitsThatSpinningEnds(int count) {
    for (int i = 0; i < count; i++) {
      spinning.onSpin(0);
      spinning.onSpin(1);
    }
  }

  @Test
  void aRankThatHasItsCoreBackIsNotStoppedAgainByOneSlowWait() {
    waitsThatOneYieldEnds(2 + AdaptiveSpinning.WAITS_WITHOUT_SPINS, BRIEF);
    for (int interrupt = 0; interrupt < 10; interrupt++) {
      waitsThatSpinningEnds(AdaptiveSpinning.MAX_WAITS_APART);
      waitsThatOneYieldEnds(1, BRIEF);
      assertThat(spinning.limit()).isEqualTo(1_000);
    }
  }

  @Test
  void aRankThatSharesItsCoreWithOneOfItsPeersStopsSpinning() {
    waitsThatOneYieldEnds(1, BRIEF);
    waitsThatSpinningEnds(AdaptiveSpinning.MAX_WAITS_APART - 1);
    waitsThatOneYieldEnds(1, BRIEF);
    assertThat(spinning.limit()).isZero();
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
