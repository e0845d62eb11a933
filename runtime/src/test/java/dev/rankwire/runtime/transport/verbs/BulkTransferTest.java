package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Long messages between two ranks that have both rails. */
@Tag("softroce")
class BulkTransferTest {
  private static final int SIZE = 128 << 10;

  private final Arena arena = Arena.ofShared();
  private Ranks ranks;

  @BeforeEach
  void open() {
    ranks = new Ranks("CACHE_LIMIT=1MiB", "").connected();
  }

  @AfterEach
  void close() {
    ranks.close();
    arena.close();
  }

  @ParameterizedTest(name = "{0} to {1}, {2} bytes")
  @CsvSource({
    // Soft-RoCE's longest message is 8 MiB.
    "native, native, 20971520, READ, 0",
    "native, array, 3000001, READ, 1",
    "array, native, 3000001, PUT, 1",
    "array, array, 3000001, PUT, 2"
  })
  void everyKindOfMemoryStripesOverBothRails(
      String from, String to, int size, Ranks.Way way, int copies) {
    long first = Guest.sentPackets("rxe0");
    long second = Guest.sentPackets("rxe1");

    assertThat(ranks.transferPattern(1, buffer(from, size), buffer(to, size))).isEqualTo(way);

    long anEighth = size / Rail.MAX_MTU / 8;
    assertThat(Guest.sentPackets("rxe0") - first).isGreaterThan(anEighth);
    assertThat(Guest.sentPackets("rxe1") - second).isGreaterThan(anEighth);
    assertThat(
            ranks.get(0).count(Counter.VERBS_COPIED_BYTES)
                + ranks.get(1).count(Counter.VERBS_COPIED_BYTES))
        .isEqualTo((long) copies * size);
  }

  @Test
  void aHundredShortPutsAreInFlightAtOnce() {
    assertThat(ranks.putsInFlight()).isEqualTo(100);
  }

  @Test
  void manyPutsInBothDirectionsShareTheStagingBuffers() {
    AtomicInteger done = new AtomicInteger();
    List<byte[]> targets = new ArrayList<>();
    for (int number = 0; number < 24; number++) {
      int from = number % 2;
      targets.add(new byte[SIZE + number]);
      BulkTransfer.Exposure exposedTarget =
          ranks.link(1 - from, from).bulk().exposeTarget(Region.of(targets.getLast()));
      Region source = Region.of(Ranks.pattern(number, SIZE + number));
      ranks
          .link(from, 1 - from)
          .bulk()
          .put(exposedTarget.descriptor(), source, done::incrementAndGet);
    }
    ranks.until(() -> done.get() == targets.size());
    for (int number = 0; number < targets.size(); number++) {
      Ranks.assertSame(
          MemorySegment.ofArray(targets.get(number)), Ranks.pattern(number, SIZE + number));
    }
  }

  @Test
  void aBufferIsRegisteredOnceUntilNewerOnesNeedItsRoom() {
    Ranks.End sender = ranks.get(0);
    MemorySegment target = arena.allocate(SIZE);
    for (Object source : List.of(arena.allocate(SIZE), ByteBuffer.allocateDirect(SIZE))) {
      ranks.transfer(source, target);
      ranks.transfer(source, target);
    }
    assertThat(sender.count(Counter.VERBS_REGISTRATIONS)).isEqualTo(2);
    assertThat(sender.count(Counter.VERBS_REGISTRATION_HITS)).isEqualTo(2);

    List<MemorySegment> kept = new ArrayList<>();
    for (int number = 0; number < 6; number++) {
      kept.add(arena.allocate(SIZE));
      ranks.transferPattern(number, kept.getLast(), target);
    }
    assertThat(sender.count(Counter.VERBS_REGISTERED_BYTES)).isBetween(1L, 1L << 20);
  }

  @Test
  void newPagesAtAnOldAddressNeverGetTheOldRegistration() throws Throwable {
    MemorySegment target = arena.allocate(SIZE);
    try (RemappedPages pages = new RemappedPages(SIZE)) {
      MemorySegment global = pages.view(Arena.global());
      for (int round = 0; round < 2; round++) {
        pages.replace();
        ranks.transferPattern(round, global, target);
        pages.replace();
        ranks.transferPattern(10 + round, pages.view(arena), target);
        pages.replace();
        try (Arena shortLived = Arena.ofConfined()) {
          ranks.transferPattern(20 + round, pages.view(shortLived), target);
        }
      }
    }
    assertThat(ranks.get(0).count(Counter.VERBS_REGISTRATIONS)).isEqualTo(6);
  }

  @Test
  void memoryThatWasFreedIsUnpinned() {
    try (Arena shortLived = Arena.ofConfined()) {
      ranks.transferPattern(1, shortLived.allocate(SIZE), arena.allocate(SIZE));
      assertThat(ranks.get(0).count(Counter.VERBS_REGISTERED_BYTES)).isPositive();
    }
    ranks.until(() -> ranks.get(0).count(Counter.VERBS_REGISTERED_BYTES) == 0);
  }

  private MemorySegment buffer(String kind, int size) {
    return kind.equals("native") ? arena.allocate(size) : MemorySegment.ofArray(new byte[size]);
  }
}
