package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.verbs.model.Card;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.ModelProcess;
import dev.rankwire.runtime.transport.verbs.model.Opcode;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How links are set up on the fabrics and with the faults of real clusters, on the model. */
class ConnectingTest {
  private static final int LONG = 1 << 20;

  @AutoClose private ModelFabric fabric;

  @ParameterizedTest
  @ValueSource(strings = {"", "CONNECTED_PEERS=0"})
  void aNeighbourThatIsSlowToAnswerCostsNoPath(String settings) {
    open(2, 1);
    try (Ranks ranks = new Ranks(fabric, settings, settings, settings, settings)) {
      fabric.node(0).card(0).failResolutions(5);
      ranks.exchange(0, 1, 1, 8);
      // This link has no probe, since its path is known.
      fabric.node(0).card(0).failResolutions(5);
      ranks.exchange(0, 3, 1, 8);
    }
  }

  @ParameterizedTest
  @EnumSource
  void preferredFallsBackIfOneCardFailsAtAnyOperation(Opcode operation) {
    open(3, 1).node(1).card(0).fail(operation);
    String label = operation.name().toLowerCase(Locale.ROOT).replace('_', '-');
    assertThat(warningsOfFallingBack(fabric.job(3)))
        .singleElement()
        .asString()
        .contains(label + ": ");
  }

  @Test
  void preferredFallsBackIfASwitchDropsFullPackets() {
    open(3, 1).node(2).card(0).limitPackets(1024);
    assertThat(warningsOfFallingBack(fabric.job(3))).singleElement().asString().contains("MTU");
  }

  @Test
  void aBurstOfLostDatagramsCostsNoPath() {
    open(2, 1).node(1).card(0).loseDatagrams(12);
    try (Ranks ranks = new Ranks(fabric, "CONNECTED_PEERS=0", "")) {
      ranks.exchange(0, 1, 1, 8);
    }
  }

  @Test
  void preferredFallsBackIfDatagramsAreNeededAndNoneArrives() {
    open(3, 1).node(2).card(0).loseDatagrams(Integer.MAX_VALUE);
    ThreadJob job =
        fabric.job(3).with("VERBS_CONNECTED_PEERS", "1").with("VERBS_ACK_TIMEOUT", "12");
    assertThat(warningsOfFallingBack(job))
        .singleElement()
        .asString()
        .contains("datagram: no answer");
  }

  @Test
  void aPairOfPodsIsProbedOnceAndNoOtherLinkThrowsAQueuePairAway() {
    int pods = 4;
    int ranksInPod = 4;
    int rails = 2;
    open(pods, rails).node(3).card(1).isolate();
    int[] podOfRank = IntStream.range(0, pods * ranksInPod).map(r -> r / ranksInPod).toArray();
    ThreadJob job = fabric.attach(ThreadJob.inPods(podOfRank).with("TRANSPORTS", "verbs"));
    AtomicLong thrownAway = new AtomicLong();
    job.launch(
        bootstrap -> {
          Ranks.End end = new Ranks.End(bootstrap, "", true);
          List<Link> links =
              IntStream.range(0, podOfRank.length)
                  .filter(peer -> podOfRank[peer] != podOfRank[bootstrap.rank()])
                  .mapToObj(end.transport::link)
                  .toList();
          for (Link link : links) {
            end.until(() -> link.trySend(0, 0, 0, new Region(), 0, 0));
          }
          end.until(() -> end.frames.size() == links.size());
          bootstrap.fence();
          thrownAway.addAndGet(
              fabric.process(bootstrap.rank()).count(ModelCounter.QUEUE_PAIRS_DESTROYED));
          bootstrap.fence();
          end.transport.close();
        });

    int pairsOfPods = pods * (pods - 1) / 2;
    assertThat(thrownAway).hasValue(2L * pairsOfPods * rails);
    assertThat(fabric.total(ModelCounter.TIME_OUTS))
        .as("one at each end")
        .isEqualTo(2L * (pods - 1));
  }

  @Test
  void aNewPeerCostsNoThread() {
    open(2, 2);
    int peers = 20;
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    try (Ranks ranks =
        new Ranks(fabric, Collections.nCopies(2 + peers, "").toArray(String[]::new))) {
      long started = 0;
      for (int peer = 2; peer < 2 + peers; peer++) {
        // A rank's first link starts the threads that its later ones use.
        ranks.exchange(0, peer, 1, 8);
        started -= threads.getTotalStartedThreadCount();
        ranks.exchange(1, peer, 1, 8);
        started += threads.getTotalStartedThreadCount();
      }
      // A step that is due before the last one's thread is idle starts another, once.
      assertThat(started).isLessThan(peers);
    }
  }

  @Test
  void aGidThatMovesIsFoundAgainForTheNextPeer() {
    Card card = open(2, 1).node(0).card(0);
    try (Ranks ranks = new Ranks(fabric, "", "")) {
      card.removeAddress(Card.NODE_GID);
      card.setAddress(Card.NODE_GID + 2, "10.0.0.1", 16, "rail0");
      ranks.exchange(0, 1, 1, 8);
    }
  }

  @Test
  void aPortIsLeftOutOfNewLinksForJustAsLongAsItIsDown() {
    Card card = open(2, 2).node(1).card(1);
    try (Ranks ranks = new Ranks(fabric, "", "", "", "", "")) {
      ranks.exchange(0, 3, 1, 8);
      card.setUp(false);
      transferLong(ranks.connected());
      assertThat(fabric.total(ModelCounter.TIME_OUTS)).isZero();
      card.setUp(true);
      long lanes = lanesOf(1);
      ranks.exchange(1, 2, 1, 8);
      assertThat(lanesOf(1) - lanes).isEqualTo(2);
    }
  }

  @Test
  void aPodThatBorrowsItsNodesAddressOutlivesItsNeighbour() {
    open(2, 1);
    for (int node = 0; node < 2; node++) {
      fabric.node(node).hideAddresses();
      fabric.node(node).card(0).setPodAddress(1, "10.0.9." + (2 + node), "net1");
    }
    try (Ranks ranks = new Ranks(fabric, "", "").connected()) {
      fabric.node(1).card(0).removeAddress(1);
      transferLong(ranks);
    }
  }

  @Test
  void routedRailsArePairedByAddressThoughTheirDevicesNamesAreCrossed() {
    open(2, 2);
    for (int node = 0; node < 2; node++) {
      for (int rail = 0; rail < 2; rail++) {
        Card card = fabric.node(node).card(rail);
        card.setAddress(Card.NODE_GID, "10.%d.%d.1".formatted(rail, node), 24, "net" + rail);
        card.rename("vf" + (node ^ rail));
      }
    }
    try (Ranks ranks = new Ranks(fabric, "", "").connected()) {
      assertThat(lanesOf(0)).isEqualTo(2);
      transferLong(ranks);
    }
  }

  @Test
  void infinibandUsesThePartitionOfWhichThePortsAreFullMembers() {
    open(2, 1).cards().forEach(card -> card.useInfiniBand(false, 0x7fff, 0, 0x8000, 0x8012));
    try (Ranks ranks = new Ranks(fabric, "", "")) {
      transferLong(ranks.connected());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void infinibandHasAGlobalHeaderOnlyIfEitherPortNeedsOne(boolean needed) {
    open(2, 1).node(0).card(0).useInfiniBand(false, 0xffff);
    fabric.node(1).card(0).useInfiniBand(needed, 0xffff);
    try (Ranks ranks = new Ranks(fabric, "", "")) {
      transferLong(ranks.connected());
      assertThat(fabric.process(0).count(ModelCounter.GLOBAL_ROUTES) > 0).isEqualTo(needed);
    }
  }

  @Test
  void aBondAtEitherEndGetsALaneForEachOfItsLinks() {
    open(2, 1).node(1).card(0).bond(2);
    try (Ranks ranks = new Ranks(fabric, "", "").connected();
        Arena arena = Arena.ofConfined()) {
      assertThat(List.of(lanesOf(0), lanesOf(1))).containsOnly(2L);
      transferLong(ranks);
      ranks.transferPattern(2, arena.allocate(LONG), arena.allocate(LONG));
    }
  }

  @Test
  void aCardWithNoRoomForAProbeDoesNotEndAJobThatHasDatagrams() {
    open(2, 1);
    try (Ranks ranks = new Ranks(fabric, "CONNECTED_PEERS=0", "CONNECTED_PEERS=0")) {
      fabric.node(1).card(0).limitQueuePairs(1);
      ranks.exchange(0, 1, 3, 5000);
    }
  }

  private ModelFabric open(int nodes, int rails) {
    fabric = new ModelFabric(Profile.MLX5, nodes, rails, 1);
    return fabric;
  }

  private long lanesOf(int rank) {
    ModelProcess process = fabric.process(rank);
    return process.count(ModelCounter.QUEUE_PAIRS_MADE)
        - process.count(ModelCounter.QUEUE_PAIRS_DESTROYED);
  }

  private static void transferLong(Ranks ranks) {
    ranks.transferPattern(
        1, MemorySegment.ofArray(new byte[LONG]), MemorySegment.ofArray(new byte[LONG]));
  }

  private List<String> warningsOfFallingBack(ThreadJob job) {
    List<String> warnings = new CopyOnWriteArrayList<>();
    job.with("TRANSPORTS", "tcp,verbs").with("RDMA_MODE", "Preferred");
    job.launch(
        bootstrap -> {
          Rank rank = new Rank(bootstrap, job.newRegistry(), false);
          assertThat(fabric.process(bootstrap.rank()).count(ModelCounter.PINNED_BYTES))
              .as("verbs has closed")
              .isZero();
          rank.finish();
          warnings.addAll(bootstrap.warnings);
        });
    return warnings;
  }
}
