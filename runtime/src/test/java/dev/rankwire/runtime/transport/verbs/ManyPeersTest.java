package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.os.Errno;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No number of peers ends a job that has started. */
class ManyPeersTest {
  @ParameterizedTest
  @EnumSource(names = {"NO_SHARED_QUEUE", "IGNORES_INLINE"})
  void aCardWithNoSharedQueueConnectsToHundreds(Profile profile) {
    try (ModelFabric fabric = new ModelFabric(profile, 2, 1, 1);
        Ranks ranks = Ranks.on(fabric, 221).connectedToFirst()) {
      assertThat(ranks.get(0).count(Counter.VERBS_CONNECTIONS)).isEqualTo(220);
      ranks.exchange(220, 0, 20, FrameLayout.MAX_PAYLOAD);
      ranks.exchange(0, 220, 100, 8);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MLX5", "NO_SHARED_QUEUE"})
  void peersBeyondTheLockedMemoryLimitAreReachedByDatagram(Profile profile) {
    try (ModelFabric fabric = new ModelFabric(profile, 2, 1, 1).withLockLimit(2 << 20);
        Ranks ranks = Ranks.on(fabric, 41).connectedToFirst()) {
      assertThat(ranks.get(0).count(Counter.VERBS_CONNECTIONS)).isPositive();
      assertThat(ranks.get(0).count(Counter.VERBS_DATAGRAM_PEERS)).isPositive();
    }
  }

  @Test
  void aCardThatCouldNotReachEveryPeerIsRefusedAtStartUp() {
    try (ModelFabric fabric = new ModelFabric(Profile.IGNORES_INLINE, 2, 1, 1)) {
      fabric
          .withLockLimit(2 << 20)
          .job(16)
          .launch(
              rank ->
                  assertThatThrownBy(() -> new Ranks.End(rank, "", true))
                      .isInstanceOf(TransportException.class)
                      .hasMessageContainingAll(
                          "of this rank's 15 peers, and no datagrams", "Raise LimitMEMLOCK"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {Errno.ENOMEM, Errno.EAGAIN, Errno.EOVERFLOW})
  void peersAreReachedByDatagramOnceOthersHaveTakenTheQueuePairs(int errno) {
    try (ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 1, 1);
        Ranks ranks = Ranks.on(fabric, 36)) {
      for (int peer = 1; peer < 35; peer++) {
        ranks.exchange(0, peer, 1, 8);
      }
      fabric.node(0).card(0).runOutOfQueuePairs(errno);
      ranks.exchange(0, 35, 3, 9000);
      ranks.exchange(35, 0, 3, 9000);
      assertThat(ranks.get(0).count(Counter.VERBS_DATAGRAM_PEERS)).isEqualTo(1);
    }
  }

  @Test
  void smallLinksStripeOverTwoRails() {
    try (ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 4, 1).withLockLimit(4 << 20);
        Ranks ranks = Ranks.on(fabric, 40).connected()) {
      ranks.exchange(0, 1, 100, 8);
      ranks.exchange(1, 0, 40, FrameLayout.MAX_PAYLOAD);
      ranks.transferPattern(
          1, MemorySegment.ofArray(new byte[1 << 20]), MemorySegment.ofArray(new byte[1 << 20]));
      assertThat(openQueuePairs(fabric)).isEqualTo(2);
    }
  }

  private static long openQueuePairs(ModelFabric fabric) {
    return fabric.process(0).count(ModelCounter.QUEUE_PAIRS_MADE)
        - fabric.process(0).count(ModelCounter.QUEUE_PAIRS_DESTROYED);
  }
}
