package dev.rankwire.runtime.transport.verbs.rail;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LockedMemoryBudgetTest {
  @ParameterizedTest
  @CsvSource({"2, 1", "8, 1", "8, 2", "8, 8", "64, 16", "65536, 32"})
  void leavesAQuarterOfTheLimitToTheDevicesQueues(long mebibytes, int rails) {
    LockedMemoryBudget budget = LockedMemoryBudget.within(mebibytes << 20, rails);
    long frames =
        (long) (budget.maxReceiveBuffers() + budget.sendBuffers()) * FrameLayout.BUFFER_BYTES
            + (long) budget.shortBuffers() * SendBuffers.SHORT_BYTES;
    long staging = (long) budget.stagingBytes() * LockedMemoryBudget.STAGING_BUFFERS;
    assertThat((frames + staging) * rails + budget.cacheBytes())
        .isLessThanOrEqualTo(budget.lockLimit() * 3 / 4);
    assertThat(budget.window()).isBetween(2, budget.receiveBuffers() / 2);
  }
}
