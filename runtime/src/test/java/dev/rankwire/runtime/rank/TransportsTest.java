package dev.rankwire.runtime.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.progress.IdleStrategy;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportsTest {
  @ParameterizedTest
  @CsvSource({"'shm,tcp',shm", "tcp,tcp"})
  void aPodMateIsReachedBySharedMemoryUnlessThatIsLeftOut(String allowed, String insidePod) {
    ThreadJob.inPods(0, 0, 1, 2)
        .with("TRANSPORTS", allowed)
        .run(
            rank -> {
              int me = rank.world().rank();
              int[] got = new int[1];
              rank.messenger().send(Region.of(new int[] {me}), rank.world(), me ^ 1, 0).release();
              rank.progress()
                  .await(rank.messenger().receive(Region.of(got), rank.world(), me ^ 1, 0));
              assertThat(got).containsExactly(me ^ 1);
              assertThat(((ThreadBootstrap) rank.bootstrap()).transports)
                  .containsExactly(me < 2 ? insidePod : "tcp");
            });
  }

  @Test
  void sharedMemoryAloneCannotServeTwoPods() {
    assertThatThrownBy(() -> ThreadJob.spread(2).with("TRANSPORTS", "shm").run(rank -> {}))
        .hasMessageContaining("no transport is left to reach other pods");
  }

  @Test
  void aRankIsThrottledWithLessThanACpuOfQuota() {
    assertThat(Oversubscription.isThrottled(new Registry(Map.of("RANKWIRE_MILLICORES", "999"))))
        .isTrue();
    assertThat(Oversubscription.isThrottled(new Registry(Map.of("RANKWIRE_MILLICORES", "1000"))))
        .isFalse();
    assertThat(Oversubscription.isThrottled(new Registry(Map.of()))).isFalse();
  }

  @Test
  void ranksSpinOnlyWhenEachHasACore() {
    assertThat(Oversubscription.forCores(2, 2)).isEqualTo(IdleStrategy.ADAPTIVE);
    assertThat(Oversubscription.forCores(3, 2)).isEqualTo(IdleStrategy.YIELD);
    assertThat(Oversubscription.forCores(1, 0)).isEqualTo(IdleStrategy.SLEEP);
  }
}
