package dev.rankwire.runtime.transport.verbs.registration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.transport.verbs.eager.Frame;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryPlanTest {
  @ParameterizedTest
  @CsvSource({"2, 1", "8, 1", "8, 2", "8, 8", "64, 16", "65536, 32"})
  void leavesAQuarterOfTheLimitToTheDevicesQueues(long mebibytes, int rails) {
    MemoryPlan plan = MemoryPlan.within(mebibytes << 20, rails);
    long frames = (long) (plan.receiveBuffers() + plan.sendBuffers()) * Frame.BUFFER_BYTES;
    long staging = (long) plan.stagingBytes() * MemoryPlan.STAGING_BUFFERS;
    assertThat((frames + staging) * rails + plan.cacheBytes())
        .isLessThanOrEqualTo(plan.lockLimit() * 3 / 4);
    assertThat(plan.window()).isBetween(2, plan.receiveBuffers() / 2);
  }
}
