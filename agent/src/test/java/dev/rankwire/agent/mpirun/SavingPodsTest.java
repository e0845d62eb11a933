package dev.rankwire.agent.mpirun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.EventLoop;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SavingPodsTest {
  private final AtomicLong clock = new AtomicLong();
  private final EventLoop loop = new EventLoop(clock::get);
  private final AtomicInteger releases = new AtomicInteger();
  private final SavingPods pods = new SavingPods(3, loop, releases::incrementAndGet);

  private int releasesAfter(Duration time) {
    clock.addAndGet(time.toNanos());
    loop.runReady();
    return releases.get();
  }

  @Test
  void mpirunIsToldOnceWhenTheLastPodHasSaved() {
    pods.heard(1, true);
    pods.start();
    pods.heard(0, false);
    pods.heard(2, false);
    assertThat(releasesAfter(Duration.ofHours(1))).isZero();
    pods.heard(1, false);
    pods.heard(2, true);
    assertThat(releasesAfter(SavingPods.OUTPUT_TIME)).as("a rank has started late").isZero();
    pods.heard(2, false);
    pods.heard(2, false);
    assertThat(releasesAfter(SavingPods.OUTPUT_TIME)).isOne();
  }

  @Test
  void aSilentPodIsWaitedForOnlySoLong() {
    pods.start();
    pods.heard(0, false);
    pods.heard(1, false);
    assertThat(releasesAfter(SavingPods.OUTPUT_TIME)).isZero();
    assertThat(releasesAfter(SavingPods.ANSWER_TIME)).isZero();
    assertThat(releasesAfter(SavingPods.OUTPUT_TIME)).isOne();
  }
}
