package dev.rankwire.agent.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.link.Carrier.Ending;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Ack;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.LinkMessage.Waiting;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Both ends of a link, with no socket and no real time, so that any order can be forced. */
class ResumingLinkTest {
  private record Timer(long dueNanos, Runnable action) {}

  private final PriorityQueue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::dueNanos));
  private long now;
  private final End leader = new End();
  private final End member = new End();

  private final class End implements Link.Listener {
    final ResumingLink link =
        new ResumingLink(
            this,
            () -> now,
            (delay, action) -> timers.add(new Timer(now + delay.toNanos(), action)));
    final List<LinkMessage> sent = new ArrayList<>();
    final List<LinkMessage> received = new ArrayList<>();
    final List<String> closings = new ArrayList<>();
    int openings;

    void send(int messages) {
      for (int i = 0; i < messages; i++) {
        sent.add(new Waiting(sent.size()));
        link.send(sent.getLast());
      }
    }

    @Override
    public void opened(Link opened) {
      openings++;
    }

    @Override
    public void received(LinkMessage message) {
      received.add(message);
    }

    @Override
    public void closed(String reason) {
      closings.add(reason);
    }
  }

  /** One end's socket. Like a real one, it may still deliver after it has been broken off. */
  private final class Socket implements Carrier {
    final Queue<LinkMessage> underWay = new ArrayDeque<>();
    final Link.Listener listener;
    long heard = now;
    boolean open;
    @Nullable Ending ending;

    Socket(End end) {
      listener = end.link.listenerFor(this);
    }

    void open() {
      open = true;
      listener.opened(this);
    }

    void take(Socket from, int messages) {
      for (int i = 0; open && i < messages && !from.underWay.isEmpty(); i++) {
        heard = now;
        listener.received(from.underWay.remove());
      }
    }

    void end(Ending how) {
      if (open) {
        open = false;
        disconnect(how, "");
        listener.closed("it broke");
      }
    }

    @Override
    public void send(LinkMessage message) {
      underWay.add(message);
    }

    @Override
    public long lastHeardNanos() {
      return heard;
    }

    @Override
    public Ending ending() {
      return ending;
    }

    @Override
    public void disconnect(Ending how, String reason) {
      ending = ending == null ? how : ending;
    }
  }

  private record Pair(Socket atLeader, Socket atMember) {
    Pair open() {
      atLeader.open();
      atMember.open();
      return this;
    }

    Pair drain() {
      for (int round = 0; round < 3; round++) {
        atLeader.take(atMember, Integer.MAX_VALUE);
        atMember.take(atLeader, Integer.MAX_VALUE);
      }
      return this;
    }

    void end(Ending how) {
      atLeader.end(how);
      atMember.end(how);
    }
  }

  private Pair pair() {
    return new Pair(new Socket(leader), new Socket(member));
  }

  private Pair connect() {
    return pair().open().drain();
  }

  private void pass(double seconds) {
    long until = now + Duration.ofMillis(Math.round(seconds * 1000)).toNanos();
    while (!timers.isEmpty() && timers.element().dueNanos() <= until) {
      now = Math.max(now, timers.element().dueNanos());
      timers.remove().action().run();
    }
    now = until;
  }

  private void assertAllArrivedOnceAndInOrder() {
    pass(0);
    assertThat(leader.received).isEqualTo(member.sent);
    assertThat(member.received).isEqualTo(leader.sent);
    for (End end : List.of(leader, member)) {
      assertThat(end.openings).isOne();
      assertThat(end.closings).isEmpty();
      assertThat(end.link.interruption()).isEmpty();
    }
  }

  private void assertBothCloseIn(double seconds, String reason) {
    pass(seconds - 0.001);
    assertThat(List.of(leader.closings, member.closings)).containsOnly(List.of());
    pass(0.001);
    assertThat(List.of(leader.closings, member.closings)).containsOnly(List.of(reason));
  }

  @Test
  void whatWasUnderWayOrIsSentMeanwhileArrivesOnTheNextConnection() {
    Pair first = connect();
    leader.send(5);
    member.send(3);
    first.atMember().take(first.atLeader(), 2);
    first.end(Ending.RESET);
    assertThat(leader.link.interruption()).hasValue("it broke");
    leader.send(2);

    connect();
    assertAllArrivedOnceAndInOrder();
  }

  @Test
  void aConnectionThatOnlyOneEndHasLostIsReplacedAndItsLastWordsAreIgnored() {
    Pair first = connect();
    member.send(4);
    first.atMember().end(Ending.RESET);
    Pair second = pair().open();
    assertThat(first.atLeader().ending).isEqualTo(Ending.RESET);
    first.atLeader().take(first.atMember(), 4);
    first.atLeader().end(Ending.RESET);

    second.drain();
    assertAllArrivedOnceAndInOrder();
  }

  @Test
  void anAbandonedCallThatPodZeroAnswersLateCostsOnlyOneMoreConnection() {
    connect().end(Ending.RESET);
    Pair late = pair();
    late.atMember().open();
    late.atMember().end(Ending.SILENT);
    leader.send(20);
    Pair second = connect();

    late.atLeader().open();
    late.drain();
    assertThat(late.atLeader().ending).isEqualTo(Ending.RESET);
    leader.send(1);
    second.end(Ending.RESET);
    connect();
    assertAllArrivedOnceAndInOrder();
  }

  static IntStream seeds() {
    return IntStream.range(0, 100);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noOrderOfFailuresLosesRepeatsOrReordersAMessage(int seed) {
    Random random = new Random(seed);
    List<Pair> pairs = new ArrayList<>(List.of(connect()));
    for (int step = 0; step < 300; step++) {
      Pair pair = pairs.get(Math.max(0, pairs.size() - 1 - random.nextInt(5) / 2));
      boolean atLeader = random.nextBoolean();
      Socket one = atLeader ? pair.atLeader() : pair.atMember();
      Socket other = atLeader ? pair.atMember() : pair.atLeader();
      switch (random.nextInt(10)) {
        case 0 -> pairs.add(pair());
        case 1 -> one.end(random.nextBoolean() ? Ending.RESET : Ending.SILENT);
        case 2, 3 -> (atLeader ? leader : member).send(random.nextInt(12));
        default -> {
          if (!one.open && one.ending == null) {
            one.open();
          } else {
            one.take(other, random.nextInt(20));
          }
        }
      }
      pass(0.04);
    }
    connect();
    assertAllArrivedOnceAndInOrder();
  }

  @Test
  void anEndThatHasDiedIsNoticedAtOnceIfItsKernelClosesTheSocket() {
    connect().atLeader().end(Ending.CLOSED);
    pass(0);
    assertThat(leader.closings).containsExactly("it broke");
  }

  @Test
  void aResetThatNoConnectionFollowsEndsTheLinkInFifteenSeconds() {
    Pair pair = connect();
    pass(1.5);
    pair.end(Ending.RESET);
    assertBothCloseIn(15, "it broke, and no new connection in 15 seconds");
  }

  @Test
  void anEndThatIsCutOffClosesFortySecondsAfterTheLastPing() {
    Pair pair = connect();
    pass(7.3);
    pair.atLeader().heard = now;
    pair.atMember().heard = now;
    assertBothCloseIn(40, "nothing was heard for 40 seconds");
    assertThat(pair.atLeader().ending).isEqualTo(Ending.CLOSED);
  }

  @ParameterizedTest
  @EnumSource(names = {"RESET", "SILENT"})
  void neitherALateBreakNorAConnectionThatNeverResumesPutsThatOff(Ending ending) {
    Pair first = connect();
    pass(31);
    first.end(ending);
    pass(2);
    pair().open();
    assertBothCloseIn(7, "nothing was heard for 40 seconds");
  }

  /** As on a path that drops long packets. The message that is stuck may be the order to stop. */
  @Test
  void norDoConnectionsThatCarryNothingButTheirOpening() {
    Pair pair = connect();
    leader.send(1);
    for (int call = 0; call < 2; call++) {
      pass(15);
      pair.end(Ending.SILENT);
      pair = pair().open();
      pair.atLeader().take(pair.atMember(), 1);
      pair.atMember().take(pair.atLeader(), 1);
    }
    assertBothCloseIn(10, "nothing was heard for 40 seconds");
  }

  @Test
  void aLinkResumesAfterAlmostFortySecondsOfSilenceAndHasFortyMore() {
    Pair first = connect();
    member.send(1);
    pass(15);
    first.end(Ending.SILENT);
    pass(24.9);
    connect();
    assertAllArrivedOnceAndInOrder();
    assertBothCloseIn(40, "nothing was heard for 40 seconds");
  }

  @Test
  void aPauseOfTheAgentItselfIsNoEvidenceAgainstTheOther() {
    connect().end(Ending.RESET);
    now += Duration.ofHours(1).toNanos();
    pass(1);
    connect();
    assertAllArrivedOnceAndInOrder();
  }

  @Test
  void anEndThatHasGivenUpNeverResumes() {
    connect().atLeader().end(Ending.RESET);
    pass(15);
    leader.send(1);
    member.send(1);

    Pair late = pair().open();
    late.atLeader().take(late.atMember(), 9);
    assertThat(late.atLeader().underWay).singleElement().isInstanceOf(Refused.class);
    pass(0);
    assertThat(leader.closings).hasSize(1);
    assertThat(leader.received).isEmpty();
  }

  @Test
  void onlyWhatIsUnacknowledgedIsKeptAndThatHasALimit() {
    Pair pair = connect();
    Warning mebibyte = new Warning("x".repeat((1 << 20) - 5));
    for (int i = 0; i < 130; i++) {
      leader.link.send(mebibyte);
      pair.drain();
    }
    pass(5);
    pair.drain();

    for (int i = 0; i < 128; i++) {
      leader.link.send(mebibyte);
    }
    assertThat(leader.link.isClosed()).isFalse();
    leader.send(1);
    pass(0);
    assertThat(leader.closings).containsExactly("the other end is 128 MiB of messages behind");
  }

  @Test
  void anAcknowledgementOfWhatWasNeverSentIsRefused() {
    Socket socket = connect().atLeader();
    leader.send(2);
    assertThatThrownBy(() -> socket.listener.received(new Ack(3)))
        .isInstanceOf(ProtocolException.class);
  }
}
