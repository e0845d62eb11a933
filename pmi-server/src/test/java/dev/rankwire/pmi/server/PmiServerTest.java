package dev.rankwire.pmi.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierIn;
import dev.rankwire.pmi.protocol.LinkMessage.BarrierOut;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Get;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import dev.rankwire.pmi.protocol.LinkMessage.Restart;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Stopped;
import dev.rankwire.pmi.protocol.LinkMessage.Transport;
import dev.rankwire.pmi.protocol.LinkMessage.Value;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import dev.rankwire.pmi.protocol.LinkMessage.WatchesTermination;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PmiServerTest {
  private static final AttemptId JOB = new AttemptId("job", 0);
  private static final AttemptId OTHER = new AttemptId("other", 0);

  private final Map<AttemptId, AttemptSpec> specs =
      new ConcurrentHashMap<>(
          Map.of(
              JOB, new AttemptSpec(new JobShape(2, 4), Credential.generate()),
              OTHER, new AttemptSpec(new JobShape(1, 1), Credential.generate())));
  private final BlockingQueue<AttemptProgress> changes = new LinkedBlockingQueue<>();
  private final List<Caller> callers = new ArrayList<>();
  private PmiServer server;

  @BeforeEach
  void start() throws IOException {
    server =
        PmiServer.start(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            id -> Optional.ofNullable(specs.get(id)),
            (_, progress) -> changes.add(progress));
  }

  @AfterEach
  void stop() throws IOException {
    for (Caller caller : callers) {
      caller.close();
    }
    server.close();
  }

  private Caller call() throws Exception {
    callers.add(new Caller(server.port()));
    return callers.getLast();
  }

  private Caller join(AttemptId id, int pod) throws Exception {
    Caller caller = call();
    caller
        .claim(id, pod, specs.get(id).credential(), caller.binding())
        .verify(Side.ANSWERER, caller.receive());
    caller.sync();
    return caller;
  }

  @Test
  void podsOfOneAttemptShareKeysAndOtherJobsDoNot() throws Exception {
    Caller first = join(JOB, 0);
    Caller second = join(JOB, 1);
    Caller stranger = join(OTHER, 0);
    first.send(new Put("k", "v", 0), new BarrierIn(1));
    second.send(new BarrierIn(1));
    assertThat(second.receive()).isEqualTo(new BarrierOut(1));
    second.send(new Get(7, "k", 1));
    assertThat(second.receive()).isEqualTo(new Value(7, "v"));

    stranger.send(new BarrierIn(0), new Get(8, "k", 0));
    assertThat(stranger.receive()).isEqualTo(new BarrierOut(0));
    assertThat(stranger.receive()).isEqualTo(new Value(8, null));
  }

  @Test
  void agentsThatWaitForARestartHearWhatFollowsWheneverTheyAsk() throws Exception {
    Failure failure = new Failure(Kind.EXITED, 1, 5, 3, "exited with status 3");
    Caller first = join(JOB, 0);
    Caller second = join(JOB, 1);
    first.send(new Stopped(new PodOutcome(failure, false, true, List.of(), List.of(), List.of())));
    first.sync();
    assertThat(server.progress(JOB).awaitsRestart(1)).isFalse();
    assertThat(server.progress(JOB).connectedPods()).isEqualTo(1);

    server.follow(JOB, new Successor(1, 3, pod -> pod == 0));
    assertThat(first.receive()).isEqualTo(new Restart(1, 3));
    second.sync();
    List<String> output = List.of("last words");
    second.send(new Stopped(new PodOutcome(failure, true, false, List.of(), List.of(), output)));
    assertThat(second.receive()).isEqualTo(new End());
    second.sync();

    AttemptProgress progress = server.progress(JOB);
    assertThat(List.of(0, 1)).allMatch(progress::awaitsRestart).allMatch(progress::hasStopped);
    assertThat(progress.outcome())
        .isEqualTo(new PodOutcome(failure, true, true, List.of(), List.of(), output));
  }

  @Test
  void anAttemptWatchesForTerminationOnceAllItsPodsDo() throws Exception {
    for (int pod = 0; pod < 2; pod++) {
      Caller caller = join(JOB, pod);
      assertThat(server.progress(JOB).watchesTermination()).isFalse();
      caller.send(new WatchesTermination());
      caller.sync();
    }
    assertThat(server.progress(JOB).watchesTermination()).isTrue();
  }

  @Test
  void reportsProgressAndKeepsTheFirstFailure() throws Exception {
    Failure failure = new Failure(Kind.EXITED, 1, 5, 3, "exited with status 3");
    Caller first = join(JOB, 0);
    first.send(new Started(), new Transport("tcp"), new Warning("slow"));
    first.sync();
    assertThat(server.progress(JOB))
        .isEqualTo(
            new AttemptProgress(1, false, List.of("tcp"), List.of("slow"), null, BigInteger.ZERO));

    Caller second = join(JOB, 1);
    second.send(
        new Started(),
        new Transport("shm"),
        new Transport("tcp"),
        new Stop(failure),
        new Stop(new Failure(Kind.POD_LOST, 0, -1, 1, "lost")));
    second.close();
    AttemptProgress last =
        new AttemptProgress(
            1, true, List.of("shm", "tcp"), List.of("slow"), failure, BigInteger.ZERO);
    while (!changes.take().equals(last)) {}
    assertThat(server.progress(JOB)).isEqualTo(last);
  }

  private void put(AttemptId id, AttemptSpec.State state) {
    specs.compute(id, (_, old) -> new AttemptSpec(old.shape(), old.credential(), state));
  }

  private Caller prove(AttemptId id, int pod) throws Exception {
    Caller caller = call();
    var _ = caller.claim(id, pod, specs.get(id).credential(), caller.binding());
    return caller;
  }

  @Test
  void theLastPodOfAHeldAttemptMustCallAgain() throws Exception {
    put(JOB, AttemptSpec.State.HELD);
    join(JOB, 1);
    join(JOB, 1);
    prove(JOB, 0).expectRefusal("has yet to record");

    put(JOB, AttemptSpec.State.LIVE);
    join(JOB, 0);
    assertThat(server.progress(JOB).connectedPods()).isEqualTo(2);
  }

  @Test
  void aServerThatNeverKnewAnEndedAttemptTellsItsAgentToStopAndServesItNoKeys() throws Exception {
    put(OTHER, AttemptSpec.State.ENDED);
    Caller late = prove(OTHER, 0);
    assertThat(late.receive()).isInstanceOf(LinkMessage.Proof.class);
    assertThat(((Stop) late.receive()).failure().kind()).isEqualTo(Kind.TERMINATED);

    late.send(new BarrierIn(0), new Done());
    late.sync();
    assertThat(server.progress(OTHER).hasStopped(0)).isTrue();
  }

  @Test
  void aPodsNewConnectionReplacesItsOldOne() throws Exception {
    Caller old = join(JOB, 0);
    Caller fresh = join(JOB, 0);
    old.expectEnd();
    fresh.sync();
    assertThat(server.progress(JOB).connectedPods()).isEqualTo(1);
  }

  @Test
  void forgettingAnAttemptDropsItsStateAndConnections() throws Exception {
    Caller caller = join(JOB, 0);
    server.forget(JOB);
    caller.expectEnd();
    assertThat(server.progress(JOB)).isEqualTo(AttemptProgress.NONE);
  }

  @Test
  void anotherJobsCredentialOpensNothing() throws Exception {
    Caller caller = call();
    caller.claim(JOB, 0, specs.get(OTHER).credential(), caller.binding());
    caller.expectRefusal("credential");
    assertThat(changes).isEmpty();
  }

  @Test
  void aProofForAnotherTlsSessionOpensNothing() throws Exception {
    Caller caller = call();
    caller.claim(JOB, 0, specs.get(JOB).credential(), call().binding());
    caller.expectRefusal("credential");
  }

  @Test
  void anUnknownAttemptIsTurnedAway() throws Exception {
    Caller caller = call();
    caller.send(Handshake.hello(new AttemptId("job", 1), 0));
    caller.expectRefusal("no such attempt");
  }

  @Test
  void silentStrangersAreBoundedAndGiveTheirPlacesBack() throws Exception {
    Caller proven = join(JOB, 0);
    try (Selector hungUp = Selector.open()) {
      for (int i = 0; i <= PmiServer.MAX_UNAUTHENTICATED; i++) {
        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()))
            .configureBlocking(false)
            .register(hungUp, SelectionKey.OP_READ);
      }
      assertThat(hungUp.select()).isEqualTo(1);
      proven.sync();
      for (SelectionKey stranger : hungUp.keys()) {
        stranger.channel().close();
      }
    }
    await().ignoreExceptions().atMost(Duration.ofSeconds(60)).untilAsserted(() -> join(JOB, 1));
  }

  @Test
  void anAddressThatTakesEveryPlaceKeepsNoAgentOut() throws Exception {
    try (Selector hungUp = Selector.open()) {
      for (int i = 0; i <= PmiServer.MAX_UNAUTHENTICATED; i++) {
        SocketChannel stranger = SocketChannel.open().bind(new InetSocketAddress("127.0.0.2", 0));
        stranger.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
        stranger.configureBlocking(false).register(hungUp, SelectionKey.OP_READ);
      }
      assertThat(hungUp.select()).isPositive();
      join(JOB, 0).sync();
      for (SelectionKey stranger : hungUp.keys()) {
        stranger.channel().close();
      }
    }
  }

  @Test
  void badBytesCloseThatConnectionOnly() throws Exception {
    Caller good = join(JOB, 0);

    Caller oversized = join(JOB, 1);
    oversized.out.writeInt(Integer.MAX_VALUE);
    oversized.expectRefusal("8192 bytes");

    Caller malformed = join(JOB, 1);
    malformed.out.write(new byte[] {0, 0, 0, 2, 6, 0});
    malformed.expectRefusal("cut short");

    Caller unauthenticated = call();
    unauthenticated.send(new Put("k", "v", 0));
    unauthenticated.expectRefusal("hello");

    try (Socket plain = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      plain.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(plain.getInputStream().readAllBytes(), ISO_8859_1))
          .doesNotContain("HTTP");
    }
    good.sync();
  }
}
