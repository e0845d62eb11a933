package dev.rankwire.agent.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeyClientTest {
  private final EventLoop loop = new EventLoop();
  private final KeyClient keys = new KeyClient(loop);
  private final List<LinkMessage> toServer = new ArrayList<>();
  private final List<LinkMessage> toLeader = new ArrayList<>();
  private final List<Optional<String>> answers = new ArrayList<>();
  private int released;

  @BeforeEach
  void passOneBarrier() {
    keys.server().connect(toServer::add);
    keys.leader().connect(toLeader::add);
    keys.put("mine", "v");
    keys.barrier(() -> released++);
    keys.leader().accept(new BarrierOut(1));
    keys.server().accept(new BarrierOut(1));
    assertThat(released).isEqualTo(1);
    toServer.clear();
    toLeader.clear();
  }

  @Test
  void theStartBarrierIsPassedOnceAndAsksForNoKey() {
    KeyClient starting = new KeyClient(loop);
    List<String> starts = new ArrayList<>();
    starting.afterStartBarrier(() -> starts.add("started"));
    starting.server().connect(toServer::add);
    assertThat(starts).isEmpty();
    starting.server().accept(new BarrierOut(0));
    assertThat(starts).hasSize(1);

    starting.server().disconnect();
    starting.server().connect(toServer::add);
    starting.server().accept(new BarrierOut(0));
    assertThat(starts).hasSize(1);
    assertThat(toServer).containsExactly(new BarrierIn(0), new BarrierIn(0));
  }

  @Test
  void asksOnlyTheServerAndOnlyOncePerBarrier() {
    keys.get("k", answers::add);
    keys.server().accept(new Value(0, "x"));
    keys.get("k", answers::add);
    assertThat(answers).containsExactly(Optional.of("x"), Optional.of("x"));
    assertThat(toServer).containsExactly(new Get(0, "k", 1));
    assertThat(toLeader).isEmpty();

    keys.barrier(() -> keys.get("k", answers::add));
    keys.server().accept(new BarrierOut(2));
    assertThat(toServer.getLast()).isEqualTo(new Get(1, "k", 2));
  }

  @Test
  void replaysToANewServerAndAsksPodZeroUntilThatHasCaughtUp() {
    keys.server().disconnect();
    keys.server().connect(toServer::add);
    keys.get("k", answers::add);
    assertThat(toServer).containsExactly(new Put("mine", "v", 0), new BarrierIn(1));
    assertThat(toLeader).containsExactly(new Get(0, "k", 1));
  }

  @Test
  void anOpenQuestionGoesToPodZeroWhenTheServerIsLost() {
    keys.get("k", answers::add);
    keys.server().disconnect();
    assertThat(toLeader).containsExactly(new Get(0, "k", 1));
  }

  @Test
  void anOpenQuestionGoesToPodZeroWhenTheServerIsSilentAndIsAnsweredOnce()
      throws InterruptedException {
    keys.get("k", answers::add);
    loop.after(Duration.ofMillis(1050), loop::stop);
    loop.run();
    assertThat(toLeader).containsExactly(new Get(0, "k", 1));
    keys.leader().accept(new Value(0, "x"));
    keys.server().accept(new Value(0, "x"));
    assertThat(answers).containsExactly(Optional.of("x"));
  }
}
