package dev.rankwire.runtime.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CoalescingTest {
  private final Coalescing coalescing = new Coalescing();
  private long now;

  /** A burst after a pause: "h" for each frame that is held, and "W" for each write. */
  private String burst(int frames, long gapNanos, int frameBytes) {
    now += 1_000_000;
    StringBuilder fates = new StringBuilder();
    for (int i = 0, held = 0; i < frames; i++, now += gapNanos) {
      held = coalescing.extend(now, held) ? held + frameBytes : 0;
      fates.append(held > 0 ? 'h' : 'W');
    }
    return fates.toString();
  }

  @Test
  void aBurstThatIsRepeatedIsWrittenOnceWithItsLastFrame() {
    assertThat(burst(6, 1_000, 64)).isEqualTo("WWWWhh");
    assertThat(burst(6, 1_000, 64)).isEqualTo("hhhhhW");
    assertThat(burst(2, 1_000, 64)).isEqualTo("hh");
    assertThat(burst(2, 1_000, 64)).isEqualTo("hW");
  }

  @Test
  void framesWithWorkBetweenThemAreNeverHeld() {
    assertThat(burst(8, 100_000, 64)).isEqualTo("WWWWWWWW");
  }

  @Test
  void anEndlessBurstIsWrittenInPartsOfBoundedSizeAndAge() {
    assertThat(burst(14, 1_000, 8 * 1024)).isEqualTo("WWWWhhhhWhhhhW");
    assertThat(burst(10, 15_000, 64)).isEqualTo("hhhhWhhhhW");
  }
}
