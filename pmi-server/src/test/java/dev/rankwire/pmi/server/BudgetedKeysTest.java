package dev.rankwire.pmi.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.KeySpace;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BudgetedKeysTest {
  private final AtomicLong used = new AtomicLong(BudgetedKeys.SERVER_BYTES);
  private final List<LinkMessage> sent = new ArrayList<>();
  private final BudgetedKeys keys =
      new BudgetedKeys(new KeySpace(1, (_, message) -> sent.add(message)), used);

  @Test
  void aFullServerStillLetsPodsMeetAndThenLeavesTheirKeysToPodZero() {
    keys.accept(0, new Put("pod 0", "address", 0));
    keys.accept(0, new BarrierIn(0));
    keys.accept(0, new Get(1, "pod 0", 0));
    assertThat(sent).containsExactly(new BarrierOut(0), new Value(1, "address"));

    for (int i = 0; i < BudgetedKeys.GUARANTEED_BYTES / 1000; i++) {
      keys.accept(0, new Put("key" + i, "v".repeat(1000), 0));
    }
    keys.accept(0, new BarrierIn(1));
    keys.accept(0, new Get(2, "key0", 0));
    assertThat(sent).hasSize(2);
    assertThat(used).hasValue(BudgetedKeys.SERVER_BYTES);
  }
}
