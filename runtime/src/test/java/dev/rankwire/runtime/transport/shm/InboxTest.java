package dev.rankwire.runtime.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.FrameSink;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The inbox of a large pod, with its senders and its owner on one thread. */
class InboxTest implements FrameSink {
  private static final int RANKS = 192;
  private static final InboxLayout LAYOUT = InboxLayout.forPod(RANKS);

  @AutoClose private final Arena arena = Arena.ofConfined();
  private final long inbox = arena.allocate(LAYOUT.bytes(), InboxLayout.LINE).address();
  private final InboxReader reader =
      new InboxReader(inbox, LAYOUT, IntStream.range(0, RANKS).toArray(), this);
  private final LineWarmer warmer = new LineWarmer();
  private final RingWriter[] writers =
      IntStream.range(0, RANKS).mapToObj(this::newWriter).toArray(RingWriter[]::new);
  private final List<String> frames = new ArrayList<>();

  @Override
  public void onFrame(int peer, long word0, long word1, long word2, long payload, int length) {
    frames.add(new String(NativeMemory.toBytes(payload, length), StandardCharsets.UTF_8));
  }

  @Override
  public void onPeerFailed(int peer, String cause) {
    throw new AssertionError(cause);
  }

  private RingWriter newWriter(int sender) {
    return new RingWriter(inbox, LAYOUT, sender, warmer, null);
  }

  private boolean send(int sender, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return writers[sender].trySend(0, 0, 0, Region.of(bytes), 0, bytes.length);
  }

  private List<String> drain() {
    frames.clear();
    while (reader.poll()) {}
    return frames;
  }

  private void idle(int checks) {
    for (int i = 0; i < checks; i++) {
      reader.retireQuietRings();
    }
  }

  @Test
  void aSenderThatStopsInsideAFrameOrFillsItsRingHoldsUpNoOther() {
    long firstFlag = inbox + LAYOUT.ringOffset(1) + InboxLayout.CELLS;
    send(1, "paused");
    long flag = NativeMemory.getLong(firstFlag);
    NativeMemory.putLong(firstFlag, 0);
    while (send(2, "flood")) {}

    assertThat(send(3, "third")).isTrue();
    assertThat(drain().subList(0, 2)).containsExactlyInAnyOrder("flood", "third");
    NativeMemory.putLong(firstFlag, flag);
    assertThat(drain()).containsExactly("paused");
  }

  @Test
  void quietRingsStopBeingPolledAndTheirSendersAreStillHeard() {
    IntStream.range(0, RANKS).forEach(sender -> send(sender, "first"));
    assertThat(drain()).hasSize(RANKS);
    idle(3);
    assertThat(reader.polledRings()).isEqualTo(InboxReader.RINGS_ALWAYS_POLLED);

    IntStream.range(0, RANKS).forEach(sender -> send(sender, "second"));
    assertThat(drain()).hasSize(RANKS);
  }

  @Test
  void aFrameWhoseSenderMissedTheEndOfPollingIsFound() {
    IntStream.range(0, RANKS).forEach(sender -> send(sender, "first"));
    drain();
    idle(3);
    NativeMemory.putLong(inbox + LAYOUT.ringOffset(100) + InboxLayout.POLLED, 1);
    send(100, "unannounced");
    assertThat(drain()).isEmpty();

    idle(RANKS);
    assertThat(drain()).containsExactly("unannounced");
  }

  @Test
  void aSlotThatIsReleasedServesTheNextSenderFromItsStart() {
    send(5, "old");
    send(5, "older");
    drain();
    reader.release(5);
    writers[5] = newWriter(5);

    send(5, "new");
    assertThat(drain()).containsExactly("new");
  }

  @Test
  void framesOfAnyLengthArriveWholeAcrossManyTurnsOfTheSmallestRing() {
    Random random = new Random(7);
    Queue<String> expected = new ArrayDeque<>();
    for (int i = 0; i < 5_000; i++) {
      int most = InboxLayout.MAX_PAYLOAD >> random.nextInt(12);
      String text = Character.toString('a' + i % 26).repeat(most - random.nextInt(most / 2));
      if (!send(1, text)) {
        assertThat(drain()).containsExactlyElementsOf(expected);
        expected.clear();
        assertThat(send(1, text)).as("an empty ring takes any frame").isTrue();
      }
      expected.add(text);
      warmer.onSpin();
    }
    assertThat(drain()).containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 8, 33, 64, 129, 192, 257})
  void theRingsOfAllOtherRanksFitTheRanksShareOfMemory(int ranks) {
    assertThat(InboxLayout.forPod(ranks).ringBytes() * (ranks - 1)).isLessThan(15L << 20);
  }
}
