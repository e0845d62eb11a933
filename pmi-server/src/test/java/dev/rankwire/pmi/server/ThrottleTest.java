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

    passSecond(channel);
    passSecond(channel);
    assertThat(channel.config().isAutoRead()).isTrue();
  }

  @Test
  void anAttemptsConnectionsWaitTogetherAndOtherAttemptsDoNot() {
    RateLimit attempt = new RateLimit(2);
    EmbeddedChannel sibling = new EmbeddedChannel(new Throttle());
    EmbeddedChannel stranger = new EmbeddedChannel(new Throttle());
    channel.pipeline().get(Throttle.class).share(attempt);
    sibling.pipeline().get(Throttle.class).share(attempt);
    stranger.pipeline().get(Throttle.class).share(new RateLimit(2));

    for (EmbeddedChannel agent : new EmbeddedChannel[] {channel, sibling, stranger}) {
      agent.freezeTime();
      agent.writeInbound(new Ping());
    }
    assertThat(stranger.config().isAutoRead()).isTrue();
    passSecond(sibling);
    assertThat(sibling.config().isAutoRead()).as("until the attempt's second is over").isFalse();

    passSecond(channel);
    passSecond(sibling);
    assertThat(sibling.config().isAutoRead()).isTrue();
  }

  private static void passSecond(EmbeddedChannel agent) {
    agent.advanceTimeBy(1, TimeUnit.SECONDS);
    agent.runPendingTasks();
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
