package dev.rankwire.agent.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultHoldTest {
  @TempDir Path folder;

  @Test
  void aPodWaitsThroughASignalUntilItIsReleased() throws Exception {
    ResultHold hold = new ResultHold(folder);
    assertThat(hold.awaitEndOfRanks(Duration.ZERO)).isFalse();
    FutureTask<Boolean> agent =
        new FutureTask<>(() -> hold.await(Thread.currentThread()::interrupt, Duration.ofHours(1)));
    Thread thread = Thread.ofPlatform().start(agent);

    assertThat(hold.awaitEndOfRanks(Duration.ofMinutes(1))).isTrue();
    assertThat(thread.join(Duration.ofMillis(200))).isFalse();
    hold.release();
    assertThat(agent.get()).isTrue();
  }

  @Test
  void aPodThatNobodyFetchesFromEndsByItself() throws IOException {
    assertThat(new ResultHold(folder).await(() -> {}, Duration.ofMillis(100))).isFalse();
  }
}
