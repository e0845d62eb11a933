package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a doorbell rings. */
class DoorbellTest {
  /** No pause ends a burst, and the timer never ticks. */
  private static final String A_MINUTE = "DOORBELL_DELAY=60000000";

  @AutoClose final ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 1, 1);

  private int sent;

  @Test
  void onlyTheThirdAndLaterFramesOfABurstWaitAndAPollSendsThem() {
    try (Ranks ranks = new Ranks(fabric, A_MINUTE, "").connected()) {
      Link link = ranks.link(0, 1);
      assertThat(new boolean[] {waits(link), waits(link), waits(link), waits(link)})
          .containsExactly(false, false, true, true);
      long before = fabric.process(0).count(ModelCounter.DOORBELLS);
      ranks.get(0).transport.poll();
      assertThat(link.isFlushed()).isTrue();
      assertThat(fabric.process(0).count(ModelCounter.DOORBELLS)).isEqualTo(before + 1);
      assertThat(waits(link)).isFalse();
      ranks.expect(1, sent, 8);
    }
  }

  @Test
  void aBlockingSendOrAFrameToAnotherPeerTakesThoseThatWaitAlong() {
    try (Ranks ranks = new Ranks(fabric, A_MINUTE, "", "").connectedToFirst()) {
      Link link = ranks.link(0, 1);
      ranks.get(0).polls = false;
      sendUntilOneWaits(link);
      ranks.send(0, 1, Ranks.pattern(sent++, 8));
      assertThat(link.isFlushed()).isTrue();
      sendUntilOneWaits(link);
      ranks.send(0, 2, new byte[8]);
      ranks.expect(1, sent, 8);
    }
  }

  @Test
  void answersNeverWait() {
    try (Ranks ranks = new Ranks(fabric, A_MINUTE, "").connected()) {
      for (int i = 0; i < 5; i++) {
        assertThat(waits(ranks.link(0, 1))).isFalse();
        ranks.exchange(1, 0, 1, 8);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"500, 1", "0, 0"})
  void framesWithPausesBetweenThemNeverWait(int delay, long pauseMillis) throws Exception {
    try (Ranks ranks = new Ranks(fabric, "DOORBELL_DELAY=" + delay, "").connected()) {
      for (int i = 0; i < 10; i++) {
        assertThat(waits(ranks.link(0, 1))).isFalse();
        Thread.sleep(pauseMillis);
      }
    }
  }

  /** The second burst comes after the timer has had time to fall asleep. */
  @Test
  void theTimerSendsWhatARankLeavesBehindWhenItComputes() throws Exception {
    try (Ranks ranks = new Ranks(fabric, "DOORBELL_DELAY=5000", "").connected()) {
      Link link = ranks.link(0, 1);
      for (long pauseMillis : new long[] {0, 400}) {
        Thread.sleep(pauseMillis);
        do {
          ranks.get(0).polls = true;
          ranks.exchange(1, 0, 1, 8);
          ranks.get(0).polls = false;
          sent = 0;
          for (int i = 0; i < 5; i++) {
            waits(link);
          }
          ranks.expect(1, sent, 8);
        } while (link.isFlushed());
      }
    }
  }

  @Test
  void closingSendsThoseThatWait() {
    try (Ranks ranks = new Ranks(fabric, A_MINUTE, "").connected()) {
      sendUntilOneWaits(ranks.link(0, 1));
      ranks.get(0).transport.close();
      while (ranks.get(1).failures.isEmpty()) {
        ranks.get(1).transport.poll();
      }
      assertThat(ranks.get(1).frames).hasSize(sent);
    }
  }

  private void sendUntilOneWaits(Link link) {
    assertThat(IntStream.range(0, 3).anyMatch(_ -> waits(link))).isTrue();
  }

  /** Sends a frame as a short nonblocking send does. */
  private boolean waits(Link link) {
    boolean held = link.expectMore(Long.BYTES);
    assertThat(link.trySend(0, 0, 0, Region.of(Ranks.pattern(sent++, 8)), 0, 8)).isTrue();
    assertThat(link.isFlushed()).isEqualTo(!held);
    return held;
  }
}
