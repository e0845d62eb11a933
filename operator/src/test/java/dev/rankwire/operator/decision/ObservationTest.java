package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.Jobs;
import org.junit.jupiter.api.Test;

/** When the pods that a stale cache has are all that need reading. */
class ObservationTest {
  private final World world = World.running("pods: 2");

  @Test
  void aNewJobAndAWholeAttemptNeedNoList() {
    assertThat(new World(world.job).observe().missesNoPod()).isTrue();
    assertThat(world.observe().missesNoPod()).isTrue();
  }

  @Test
  void aPodThatIsNotCachedMayExist() {
    world.pods.removeLast();
    assertThat(world.observe().missesNoPod()).isFalse();
  }

  @Test
  void aSmallerNewRunSaysNothingOfTheOldRunsPods() {
    world.pods.removeLast();
    world.edit(Jobs.job("pods: 1, runId: next"));
    assertThat(world.observe().missesNoPod()).isFalse();

    world.write(JobDecider.decide(world.observe()).status());
    assertThat(world.status.runId()).isEqualTo("next");
    assertThat(world.observe().missesNoPod()).isFalse();
  }
}
