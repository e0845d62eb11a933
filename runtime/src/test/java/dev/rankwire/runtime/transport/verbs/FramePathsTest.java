package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.eager.FastPathRing;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import java.lang.foreign.Arena;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("softroce")
class FramePathsTest {
  @Test
  void aBusyPeersShortFramesGoInlineByWriteAndMostlyUnsignalled() {
    try (Ranks ranks = Ranks.acrossTheBridge("")) {
      Ranks.End sender = ranks.get(0);
      for (int round = 0; round < 20; round++) {
        ranks.exchange(0, 1, 8, 64);
      }
      long requests = sender.count(Counter.VERBS_WORK_REQUESTS);
      assertThat(sender.count(Counter.VERBS_INLINE_REQUESTS)).isEqualTo(requests);
      assertThat(sender.count(Counter.VERBS_SIGNALLED_REQUESTS)).isBetween(1L, requests / 16);
      assertThat(sender.count(Counter.VERBS_FAST_PATH_FRAMES)).isGreaterThan(100);
    }
  }

  @Test
  void framesStayInOrderWhenTheRingFillsAndSendsTakeOver() {
    try (Ranks ranks = Ranks.acrossTheBridge("")) {
      ranks.exchange(0, 1, 16, 8);
      ranks.exchange(1, 0, 1, 8);
      long notReady = Guest.counter("rxe1", "send_rnr_err");
      ranks.get(1).polls = false;
      for (int number = 0; number < FastPathRing.SLOTS + 16; number++) {
        ranks.send(0, 1, Ranks.pattern(number, 500));
      }
      ranks.get(1).polls = true;
      ranks.expect(1, FastPathRing.SLOTS + 16, 500);
      assertThat(ranks.get(0).count(Counter.VERBS_FAST_PATH_FRAMES)).isEqualTo(FastPathRing.SLOTS);
      assertThat(Guest.counter("rxe1", "send_rnr_err")).isEqualTo(notReady);
    }
  }

  @Test
  void peersWithDifferentLimitsAgreeOnTheSmaller() {
    String plain = "MTU=512 READS=1 INLINE_LIMIT=0 SHARED_RECEIVES=false FAST_PATH_PEERS=0";
    try (Ranks ranks = new Ranks("DEVICES=rxe0", "DEVICES=rxe1 " + plain).connected();
        Arena arena = Arena.ofConfined()) {
      ranks.exchange(0, 1, 100, 700);
      ranks.exchange(1, 0, 100, 8);
      long before = Guest.sentPackets("rxe0");
      ranks.transferPattern(1, arena.allocate(128 << 10), arena.allocate(128 << 10));
      assertThat(Guest.sentPackets("rxe0") - before).isGreaterThanOrEqualTo((128 << 10) / 512);
      assertThat(ranks.get(0).count(Counter.VERBS_FAST_PATH_FRAMES)).isZero();
      assertThat(ranks.get(1).count(Counter.VERBS_INLINE_REQUESTS)).isZero();
    }
  }

  @Test
  void ipv6CarriesFrames() {
    try (Ranks ranks = new Ranks("DEVICES=rxe0 GID_INDEX=0", "DEVICES=rxe0")) {
      assertThat(Guest.read("rxe0", "gids/0")).startsWith("fe80:");
      ranks.exchange(0, 1, 3, 5000);
    }
  }

  @Test
  void closingDeliversWhatWasAccepted() {
    try (Ranks ranks = Ranks.acrossTheBridge("")) {
      for (int number = 0; number < 10; number++) {
        ranks.send(0, 1, Ranks.pattern(number, FrameLayout.MAX_PAYLOAD));
      }
      ranks.get(0).transport.close();
      Ranks.End receiver = ranks.get(1);
      while (receiver.failures.isEmpty()) {
        receiver.transport.poll();
      }
      assertThat(receiver.frames).hasSize(10);
      assertThat(ranks.link(1, 0).trySend(0, 0, 0, new Region(), 0, 0)).isFalse();
    }
  }

  @Test
  void peersPastTheLimitAreReachedByDatagram() {
    String one = "DEVICES=rxe0";
    try (Ranks ranks = new Ranks(one + " CONNECTED_PEERS=1", one, one, one)) {
      for (int peer = 1; peer < 4; peer++) {
        ranks.exchange(0, peer, 3, 9000);
        ranks.exchange(peer, 0, 3, 9000);
      }
      assertThat(ranks.get(0).count(Counter.VERBS_CONNECTIONS)).isEqualTo(1);
      assertThat(ranks.get(0).count(Counter.VERBS_DATAGRAM_PEERS)).isEqualTo(2);
      assertThat(ranks.link(3, 0).bulk().exposeTarget(Region.of(new byte[1 << 20]))).isNull();
    }
  }
}
