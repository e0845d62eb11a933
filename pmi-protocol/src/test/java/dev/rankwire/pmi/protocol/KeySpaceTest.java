package dev.rankwire.pmi.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeySpaceTest {
  private record Sent(int pod, LinkMessage message) {}

  private final List<Sent> sent = new ArrayList<>();
  private final KeySpace keys = new KeySpace(2, (pod, message) -> sent.add(new Sent(pod, message)));

  private void bothEnter(int barrier) {
    keys.accept(0, new BarrierIn(barrier));
    keys.accept(1, new BarrierIn(barrier));
    sent.clear();
  }

  @Test
  void aBarrierCompletesWithItsLastPodAndRepeatsDoNotCount() {
    keys.accept(0, new BarrierIn(1));
    keys.accept(0, new BarrierIn(1));
    assertThat(sent).isEmpty();
    keys.accept(1, new BarrierIn(1));
    assertThat(sent)
        .containsExactly(new Sent(0, new BarrierOut(1)), new Sent(1, new BarrierOut(1)));
  }

  @Test
  void podsThatReplayDifferentBarriersCompleteTheEarlierOne() {
    keys.accept(0, new BarrierIn(8));
    keys.accept(1, new BarrierIn(7));
    assertThat(sent).extracting(Sent::message).containsOnly(new BarrierOut(7));
    keys.accept(1, new BarrierIn(8));
    assertThat(sent.getLast().message()).isEqualTo(new BarrierOut(8));
  }

  @Test
  void aPodThatMissedTheEndOfABarrierIsToldAgain() {
    bothEnter(3);
    keys.accept(1, new BarrierIn(3));
    assertThat(sent).containsExactly(new Sent(1, new BarrierOut(3)));
  }

  @Test
  void noKeyIsCalledAbsentBeforeEveryPodHasReplayed() {
    keys.accept(0, new BarrierIn(1));
    assertThatThrownBy(() -> keys.accept(0, new Get(5, "k", 1)))
        .isInstanceOf(ProtocolException.class);
    bothEnter(1);
    keys.accept(0, new Get(5, "k", 1));
    assertThat(sent).containsExactly(new Sent(0, new Value(5, null)));
  }

  @Test
  void aReplayDoesNotBringBackAReplacedValue() {
    keys.accept(1, new Put("k", "new", 1));
    keys.accept(0, new Put("k", "old", 0));
    bothEnter(2);
    keys.accept(0, new Get(5, "k", 2));
    assertThat(sent).containsExactly(new Sent(0, new Value(5, "new")));
  }

  @Test
  void boundsWhatOneAttemptStoresButDoesNotCountReplays() {
    String value = "v".repeat(PmiWire.MAX_VALUE_LENGTH);
    long tooMany = KeySpace.MAX_BYTES / value.length();
    for (int i = 0; i < tooMany; i++) {
      keys.accept(0, new Put("same", value, 0));
    }
    assertThatThrownBy(() -> keys.accept(0, new Put("k", value + "v", 0)))
        .hasMessageContaining("too long");
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < tooMany; i++) {
                keys.accept(0, new Put("key" + i, value, 0));
              }
            })
        .hasMessageContaining("64 MiB");
  }
}
