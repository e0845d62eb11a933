package dev.rankwire.runtime.window;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RmaOperationTest {
  @Test
  void overlappingCallsNeverShareAnOperationAndLaterOnesReuseThem() {
    RmaOperation chain = new RmaOperation();
    RmaOperation waiting = chain.take();
    waiting.origin.wrap(new int[3]);
    RmaOperation overlapping = chain.take();
    assertThat(overlapping).isNotSameAs(waiting);

    overlapping.close();
    assertThat(waiting.origin.size()).isEqualTo(12);
    assertThat(chain.take()).isSameAs(overlapping);

    waiting.close();
    assertThat(waiting.origin.array()).isNull();
    assertThat(chain.take()).isSameAs(waiting);
  }
}
