package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.TransportException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("softroce")
class FaultTest {
  /** A device gives up after about two seconds. */
  private static final String IMPATIENT = "ACK_TIMEOUT=16";

  private static final String DATAGRAMS = "CONNECTED_PEERS=0";

  @Test
  void aLinkLostInMidTransferFailsAtBothEndsAndNamesBothRanks() throws Exception {
    AtomicBoolean completed = new AtomicBoolean();
    try (Ranks ranks = Ranks.acrossTheBridge(IMPATIENT);
        Arena arena = Arena.ofConfined()) {
      // More than the staging buffers take twice, so that some is left when the cable is pulled.
      byte[] target = new byte[16 << 20];
      Region source = Region.of(arena.allocate(target.length).fill((byte) 1));
      BulkTransfer.Exposure exposedSource = ranks.link(0, 1).bulk().exposeSource(source);
      ranks
          .link(1, 0)
          .bulk()
          .get(exposedSource.descriptor(), Region.of(target), () -> completed.set(true));
      ranks.until(() -> target[0] == 1);
      try (var _ = Guest.pullCable()) {
        assertBothFail(ranks);
      }
      assertThat(completed).isFalse();
    }
  }

  @Test
  void aDatagramLinkThatIsLostFailsToo() throws Exception {
    try (Ranks ranks = Ranks.acrossTheBridge(IMPATIENT + " " + DATAGRAMS);
        var _ = Guest.pullCable()) {
      ranks.send(0, 1, new byte[8]);
      assertBothFail(ranks);
    }
  }

  @Test
  void datagramsSurvivePacketLoss() throws Exception {
    try (Ranks ranks = Ranks.acrossTheBridge(DATAGRAMS + " MTU=1024");
        var _ = Guest.losePackets(5)) {
      ranks.exchange(0, 1, 60, 5000);
      ranks.exchange(1, 0, 60, 100);
      ranks.until(() -> ranks.link(0, 1).isFlushed() && ranks.link(1, 0).isFlushed());
      assertThat(ranks.get(0).count(Counter.VERBS_RETRANSMISSIONS)).isPositive();
      assertThat(ranks.get(0).frames).isEmpty();
      assertThat(ranks.get(1).frames).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SHARED_RECEIVES=true", DATAGRAMS})
  void aPeerThatComputesForLongerThanEveryTimeOutIsNoFailure(String mode) {
    try (Ranks ranks = Ranks.acrossTheBridge(IMPATIENT + " " + mode)) {
      ranks.get(1).polls = false;
      for (int number = 0; number < 20; number++) {
        ranks.send(0, 1, Ranks.pattern(number, 2000));
      }
      long end = System.nanoTime() + Duration.ofSeconds(3).toNanos();
      ranks.until(() -> System.nanoTime() - end > 0);
      ranks.get(1).polls = true;
      ranks.expect(1, 20, 2000);
    }
  }

  @Test
  void aMissingRouteIsFoundAtStartUp() throws Exception {
    try (Ranks ranks = new Ranks("DEVICES=rxe0 " + IMPATIENT, "DEVICES=rxe1 " + IMPATIENT);
        var _ = Guest.losePackets(100)) {
      assertThatThrownBy(ranks.get(0).transport::verify)
          .isInstanceOf(TransportException.class)
          .hasMessageContaining("no route from rxe0:1 GID 1 (RoCE v2, 192.0.2.1) to rxe1:1")
          .hasMessageContaining("Check the ports, the routes and the MTU");
    }
  }

  @Test
  void aRailThatLeadsNowhereIsLeftOutWithAWarning() throws Exception {
    try (var _ = Guest.addDeadEnds();
        Ranks ranks =
            new Ranks("DEVICES=rxe0,dead1 " + IMPATIENT, "DEVICES=dead2,rxe1 " + IMPATIENT);
        Arena arena = Arena.ofConfined()) {
      ranks.connected().transferPattern(1, arena.allocate(1 << 20), arena.allocate(1 << 20));
      assertThat(ranks.get(0).bootstrap.warnings)
          .singleElement()
          .asString()
          .contains("a rail to rank 1 is unused: no route from dead1:1");
    }
  }

  @Test
  void incompatibleAddressesAreNamedAtStartUp() {
    try (Ranks ranks = new Ranks("DEVICES=rxe0 GID_INDEX=0", "DEVICES=rxe1 GID_INDEX=1")) {
      assertThatThrownBy(ranks.get(1).transport::verify)
          .hasMessageContainingAll("fe80:", "192.0.2.2", "Put both pods on one RDMA network");
    }
  }

  private static void assertBothFail(Ranks ranks) {
    ranks.untilAllHaveFailed();
    for (int rank = 0; rank < 2; rank++) {
      assertThat(ranks.get(rank).failures)
          .singleElement()
          .asString()
          .contains("rank 0", "rank 1", "rxe", "Check the ports");
    }
  }
}
