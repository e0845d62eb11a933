package dev.rankwire.runtime.messaging.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IdlerTest {
  @Test
  void aRankThatOnlyTestsTriesSpinningAgain() {
    Idler idler = new Idler(IdleStrategy.ADAPTIVE, new ProgressLock(false), null, null, null, null);
    idler.spinning.onFirstYield(0);
    idler.spinning.onFirstYield(0);
    assertThat(idler.spinning.isCoreShared()).isTrue();

    int idleTests = 0;
    for (int test = 0; test < AdaptiveSpinning.WAITS_WITHOUT_SPINS; test++) {
      idleTests = idler.afterIdleTest(idleTests);
    }

    assertThat(idler.spinning.isCoreShared()).isFalse();
    assertThat(idler.spinning.limit()).isEqualTo(IdleStrategy.ADAPTIVE.spins());
  }
}
