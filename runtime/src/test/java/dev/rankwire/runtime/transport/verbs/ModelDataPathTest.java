package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Opcode;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a real card may do to frames and transfers, and Soft-RoCE does not. */
class ModelDataPathTest {
  private static final Region LONGEST = Region.of(new byte[FrameLayout.MAX_PAYLOAD]);

  @AutoClose final ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 1, 1);

  @Test
  void theFrameAfterAPutArrivesAfterItsDataUnderRelaxedOrdering() {
    try (Arena arena = Arena.ofConfined();
        Ranks ranks = Ranks.on(fabric.holdingRelaxedWrites(), 2).connected()) {
      while (ranks.get(0).count(Counter.VERBS_FAST_PATH_FRAMES) == 0) {
        ranks.exchange(0, 1, 1, 8);
      }
      MemorySegment target = arena.allocate(32 << 10);
      byte[] source = Ranks.pattern(1, 32 << 10);
      assertThat(ranks.transfer(source, target)).isEqualTo(Ranks.Way.PUT);
      assertThat(target.get(ValueLayout.JAVA_LONG, 0)).as("the model holds the write").isZero();
      ranks.exchange(0, 1, 1, 0);
      Ranks.assertSame(target, source);

      long written = ranks.get(0).count(Counter.VERBS_FAST_PATH_FRAMES);
      ranks.exchange(0, 1, 1, 0);
      assertThat(ranks.get(0).count(Counter.VERBS_FAST_PATH_FRAMES)).isEqualTo(written + 1);
    }
  }

  @Test
  void messagesHaveRelaxedOrderingAndWindowsDoNot() {
    try (Arena arena = Arena.ofConfined();
        Ranks ranks = Ranks.on(fabric, 2).connected()) {
      long before = fabric.total(ModelCounter.RELAXED_REGISTRATIONS);
      ranks.transferPattern(1, arena.allocate(32 << 10), arena.allocate(32 << 10));
      assertThat(fabric.total(ModelCounter.RELAXED_REGISTRATIONS)).isEqualTo(before + 2);
      ranks.link(0, 1).remoteMemory().expose(Region.of(arena.allocate(64))).close();
      assertThat(fabric.total(ModelCounter.RELAXED_REGISTRATIONS)).isEqualTo(before + 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aHundredShortPutsAreInFlightAtOnce(Profile profile) {
    try (ModelFabric cards = new ModelFabric(profile, 2, 2, 1);
        Ranks ranks = Ranks.on(cards, 2).connected()) {
      assertThat(ranks.putsInFlight()).isEqualTo(100);
      assertThat(cards.process(0).count(ModelCounter.PEAK_IN_FLIGHT)).isGreaterThanOrEqualTo(100);
    }
  }

  @ParameterizedTest
  @CsvSource({"true, 4, 1", "false, 24, 24"})
  void fourMebibytesTakeFewRequests(boolean direct, int requests, int doorbells) {
    try (Arena arena = Arena.ofConfined();
        Ranks ranks = Ranks.on(fabric, 2).connected()) {
      Supplier<MemorySegment> buffers =
          () -> direct ? arena.allocate(4 << 20) : MemorySegment.ofArray(new byte[4 << 20]);
      long requestsBefore = fabric.total(ModelCounter.WORK_REQUESTS);
      long doorbellsBefore = fabric.total(ModelCounter.DOORBELLS);
      ranks.transferPattern(1, buffers.get(), buffers.get());
      assertThat(fabric.total(ModelCounter.WORK_REQUESTS) - requestsBefore).isEqualTo(requests);
      assertThat(fabric.total(ModelCounter.DOORBELLS) - doorbellsBefore).isEqualTo(doorbells);
    }
  }

  @Test
  void manySendersToARankThatComputesAllFindReceives() {
    int senders = 20;
    try (Ranks ranks = Ranks.on(fabric, 1 + senders).connectedToFirst()) {
      ranks.get(0).polls = false;
      for (int sender = 1; sender <= senders; sender++) {
        for (int i = 0; i < 30; i++) {
          ranks.send(sender, 0, new byte[2000]);
        }
      }
      for (int sender = 1; sender <= senders; sender++) {
        // Closing waits until the card has delivered all.
        ranks.get(sender).transport.close();
        assertThat(fabric.total(ModelCounter.RECEIVER_NOT_READY)).isZero();
      }
      while (ranks.get(0).frames.size() < 30 * senders) {
        ranks.get(0).transport.poll();
      }
    }
  }

  @Test
  void stalledPeersLeaveSendBuffersForTheOthers() {
    int peers = 16;
    try (Ranks ranks = Ranks.on(fabric, 1 + peers).connectedToFirst()) {
      fabric.pause(true);
      int[] accepted = new int[peers];
      for (int peer = 1; peer <= peers; peer++) {
        while (ranks.link(0, peer).trySend(0, 0, 0, LONGEST, 0, FrameLayout.MAX_PAYLOAD)) {
          accepted[peer - 1]++;
        }
      }
      fabric.pause(false);
      assertThat(accepted).doesNotContain(0);
    }
  }

  @Test
  void linksThatEndLoseNoSharedReceive() {
    int peers = 12;
    try (Ranks ranks = Ranks.on(fabric, 1 + peers).connectedToFirst()) {
      for (int peer = 1; peer <= peers; peer++) {
        ranks.get(peer).transport.close();
        while (ranks.get(0).failures.size() < peer) {
          ranks.get(0).transport.poll();
        }
      }
      assertThat(fabric.process(0).count(ModelCounter.LOST_RECEIVES)).isZero();
    }
  }

  @Test
  void aSecondSliceOfTooLongABufferIsRegisteredAlone() {
    try (Ranks ranks = new Ranks(fabric, "CACHE_LIMIT=1MiB", "").connected()) {
      ByteBuffer source = ByteBuffer.allocateDirect(1 << 20);
      ByteBuffer target = ByteBuffer.allocateDirect(32 << 10);
      for (int i = 0; i < 6; i++) {
        ranks.transfer(source.slice(i % 3 << 15, 32 << 10), target);
      }
      assertThat(ranks.get(0).count(Counter.VERBS_REGISTRATIONS)).isEqualTo(3);
      assertThat(ranks.get(0).count(Counter.VERBS_REGISTERED_BYTES)).isLessThan(128 << 10);
    }
  }

  /** As a halo exchange does, on fields that the cache cannot hold whole all at once. */
  @ParameterizedTest
  @CsvSource({"3, 2", "8, 4", "3, 40"})
  void partsOfManyBuffersStayRegistered(int buffers, int parts) {
    try (Ranks ranks = new Ranks(fabric, "CACHE_LIMIT=8MiB", "").connected()) {
      List<ByteBuffer> fields =
          Stream.generate(() -> ByteBuffer.allocateDirect(3 << 20)).limit(buffers).toList();
      exposeParts(ranks, fields, parts);
      long first = ranks.get(0).count(Counter.VERBS_REGISTRATIONS);
      exposeParts(ranks, fields, parts);
      assertThat(ranks.get(0).count(Counter.VERBS_REGISTRATIONS)).isEqualTo(first);
    }
  }

  @Test
  void aBufferOfVeryManyPartsDisplacesBuffersThatAreOutOfUse() {
    List<ByteBuffer> buffers =
        Stream.generate(() -> ByteBuffer.allocateDirect(3 << 20)).limit(3).toList();
    try (Ranks ranks = new Ranks(fabric, "CACHE_LIMIT=8MiB", "").connected()) {
      exposeParts(ranks, buffers.subList(0, 2), 2);
      exposeParts(ranks, buffers.subList(2, 3), 600);
      long first = ranks.get(0).count(Counter.VERBS_REGISTRATIONS);
      exposeParts(ranks, buffers.subList(2, 3), 600);
      assertThat(ranks.get(0).count(Counter.VERBS_REGISTRATIONS)).isEqualTo(first);
    } finally {
      Reference.reachabilityFence(buffers);
    }
  }

  /** Each try can take as long as the card repeats a packet. */
  @Test
  void atomicsThatHaveFailedAreNotTriedForEveryWindow() {
    try (Ranks ranks = Ranks.on(fabric, 2).connected()) {
      fabric.node(0).card(0).fail(Opcode.FETCH_AND_ADD);
      long before = fabric.process(0).count(ModelCounter.QUEUE_PAIRS_MADE);
      for (int window = 0; window < 3; window++) {
        assertThat(exposeWithAtomics(ranks)).isNull();
      }
      assertThat(fabric.process(0).count(ModelCounter.QUEUE_PAIRS_MADE)).isEqualTo(before + 1);
    }
  }

  @Test
  void atomicsAreTriedAgainAfterTheCardWasFull() {
    try (Ranks ranks = Ranks.on(fabric, 2).connected()) {
      fabric.node(0).card(0).limitQueuePairs(0);
      assertThat(exposeWithAtomics(ranks)).isNull();
      fabric.node(0).card(0).limitQueuePairs(100);
      assertThat(exposeWithAtomics(ranks)).isNotNull();
    }
  }

  @Test
  void verbsAsksToBePolledOnEveryTurn() {
    try (Ranks ranks = Ranks.on(fabric, 2)) {
      assertThat(ranks.get(0).transport.isPolledOnEveryTurn()).isTrue();
    }
  }

  private static RemoteMemory.AtomicExposure exposeWithAtomics(Ranks ranks) {
    Region window = Region.of(Arena.global().allocate(Long.BYTES, Long.BYTES));
    return ranks.link(0, 1).remoteMemory().exposeWithAtomics(window);
  }

  private static void exposeParts(Ranks ranks, List<ByteBuffer> buffers, int parts) {
    for (ByteBuffer buffer : buffers) {
      for (long part = 0; part < parts; part++) {
        ranks.link(0, 1).bulk().exposeSource(Region.of(buffer).slice(part * 1024, 1024)).close();
      }
    }
  }
}
