package dev.rankwire.runtime.transport.verbs.rail;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LockedMemoryBudgetTest {
  @ParameterizedTest
  @CsvSource({"2, 1", "8, 1", "8, 2", "8, 8", "64, 16", "65536, 32"})
  void leavesAQuarterOfTheLimitToTheDevicesQueues(long mebibytes, int rails) {
    LockedMemoryBudget plan = LockedMemoryBudget.within(mebibytes << 20, rails);
    long frames = (long) (plan.receiveBuffers() + plan.sendBuffers()) * FrameLayout.BUFFER_BYTES;
    long staging = (long) plan.stagingBytes() * LockedMemoryBudget.STAGING_BUFFERS;
    assertThat((frames + staging) * rails + plan.cacheBytes())
        .isLessThanOrEqualTo(plan.lockLimit() * 3 / 4);
    assertThat(plan.window()).isBetween(2, plan.receiveBuffers() / 2);
  }
}
