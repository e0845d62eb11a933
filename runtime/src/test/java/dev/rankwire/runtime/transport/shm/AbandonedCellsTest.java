package dev.rankwire.runtime.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.FrameSink;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An inbox as a sender leaves it that is killed in the middle of a frame. */
class AbandonedCellsTest implements FrameSink {
  private static final String LONG = "more than fits a cell; ".repeat(9);

  @AutoClose private final Arena arena = Arena.ofConfined();
  private final long inbox = arena.allocate(InboxLayout.BYTES, InboxLayout.LINE).address();
  private final InboxReader reader = new InboxReader(inbox, new int[] {0, 1, 2, 3}, this);
  private final List<String> frames = new ArrayList<>();

  @Override
  public void onFrame(int peer, long word0, long word1, long word2, long payload, int length) {
    frames.add(new String(NativeMemory.toBytes(payload, length), StandardCharsets.UTF_8));
  }

  @Override
  public void onPeerFailed(int peer, String cause) {
    throw new AssertionError(cause);
  }

  private void send(int sender, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    InboxWriter writer = new InboxWriter(inbox, sender, false, null);
    assertThat(writer.trySend(0, 0, 0, new Region().wrap(bytes), 0, bytes.length)).isTrue();
  }

  /** Sends all of a frame but its flag, and returns the last step. */
  private Runnable claim(int sender, String text) {
    int cell = InboxLayout.cellsOf(NativeMemory.getLong(inbox + InboxLayout.TAIL));
    long at = inbox + InboxLayout.cellOffset(cell);
    long before = NativeMemory.getLong(at);
    send(sender, text);
    long flag = NativeMemory.getLong(at);
    NativeMemory.putLong(at, before);
    return () -> NativeMemory.putLong(at, flag);
  }

  private List<String> drain() {
    frames.clear();
    while (reader.poll()) {}
    return frames;
  }

  @Test
  void framesBehindADeadSendersCellArriveOnceItIsKnownToBeDead() {
    send(1, "last words");
    claim(1, "lost " + LONG);
    send(2, "short");
    send(3, LONG);
    assertThat(drain()).containsExactly("last words");
    reader.onDeath(1);
    assertThat(drain()).containsExactly("short", LONG);

    for (int i = 0; i < 3 * InboxLayout.CELL_COUNT; i++) {
      send(2, i + LONG);
      assertThat(drain()).containsExactly(i + LONG);
    }
  }

  @Test
  void aSlowSendersCellIsWaitedForEvenIfTheDeadOneWantedItToo() {
    NativeMemory.putLong(inbox + InboxLayout.intentOffset(1), InboxLayout.intent(0));
    Runnable publish = claim(2, "slow " + LONG);
    send(3, "later");
    reader.onDeath(1);
    assertThat(drain()).isEmpty();
    publish.run();
    assertThat(drain()).containsExactly("slow " + LONG, "later");
  }

  @Test
  void eachOfTwoDeadSendersCellsWaitsForItsOwnEvidence() {
    claim(1, LONG);
    claim(2, LONG + LONG);
    send(3, "alive " + LONG);
    reader.onDeath(2);
    assertThat(drain()).isEmpty();
    reader.onDeath(1);
    assertThat(drain()).containsExactly("alive " + LONG);
  }
}
