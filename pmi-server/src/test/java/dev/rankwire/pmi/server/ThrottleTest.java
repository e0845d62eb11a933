package dev.rankwire.pmi.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private final EmbeddedChannel channel = new EmbeddedChannel(new Throttle());

  @Test
  void aFloodWaitsForTheNextSecondAndNothingIsDropped() {
    channel.freezeTime();
    for (int i = 0; i < Throttle.MESSAGES_PER_SECOND; i++) {
      assertThat(channel.config().isAutoRead()).isTrue();
      channel.writeInbound(new Ping());
    }
    assertThat(channel.config().isAutoRead()).isFalse();
    assertThat(channel.inboundMessages()).hasSize(Throttle.MESSAGES_PER_SECOND);

    channel.advanceTimeBy(1, TimeUnit.SECONDS);
    channel.runPendingTasks();
    assertThat(channel.config().isAutoRead()).isTrue();
  }

  @Test
  void anAgentThatReadsNoAnswersIsNotReadFrom() {
    for (boolean writable : new boolean[] {false, true}) {
      channel.unsafe().outboundBuffer().setUserDefinedWritability(1, writable);
      channel.runPendingTasks();
      assertThat(channel.config().isAutoRead()).isEqualTo(writable);
    }
  }
}
