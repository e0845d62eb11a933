package dev.rankwire.agent.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Carrier.Ending;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkMessage.Put;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The real acceptor and dialer, with a relay between them on loopback that stands for the network.
 */
class LeaderAcceptorTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String SECRET = "the job's secret";

  private final EventLoop loop = new EventLoop();
  private final RecordingListener leader = new RecordingListener();
  private final RecordingListener member = new RecordingListener();
  private final List<Socket> relayed = new CopyOnWriteArrayList<>();
  private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
  private volatile boolean damaging;
  private ServerSocket relay;
  private Runnable hangUp;

  private void send(RecordingListener from, int number) throws Exception {
    Link open = from.link.get();
    loop.post(() -> open.send(message(number)));
  }

  private static Put message(int number) {
    return new Put("key", SECRET.repeat(number % 50 + 1), number);
  }

  @BeforeEach
  void connect() throws Exception {
    AttemptId attempt = new AttemptId("the-uid", 1);
    JobShape shape = new JobShape(2, 1);
    Credential credential = Credential.generate();
    Endpoint endpoint =
        LeaderAcceptor.open(
            LOOPBACK.getHostAddress(),
            new PodIdentity(attempt, shape, 0, credential),
            loop,
            _ -> leader);
    relay = new ServerSocket(0, 0, LOOPBACK);
    Thread.startVirtualThread(() -> relayTo(endpoint));
    Thread.startVirtualThread(
        new FutureTask<>(
            () -> {
              loop.run();
              return true;
            }));
    hangUp =
        new Dialer(new PodIdentity(attempt, shape, 1, credential), loop)
            .openLeaderLink(new Endpoint(endpoint.host(), relay.getLocalPort()), member, _ -> {});
    exchange(0, 1);
  }

  @AfterEach
  void disconnect() throws Exception {
    loop.post(hangUp);
    leader.closed.get();
    loop.post(loop::stop);
    relay.close();
  }

  private void relayTo(Endpoint endpoint) {
    try {
      while (true) {
        Socket caller = relay.accept();
        Socket answerer = new Socket(LOOPBACK, endpoint.port());
        relayed.addAll(List.of(caller, answerer));
        Thread.startVirtualThread(() -> copy(caller, answerer));
        Thread.startVirtualThread(() -> copy(answerer, caller));
      }
    } catch (IOException e) {
      // The test is over.
    }
  }

  private void copy(Socket from, Socket to) {
    byte[] bytes = new byte[4096];
    try {
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        seen.write(bytes, 0, count);
        bytes[count - 1] ^= (byte) (damaging ? 1 : 0);
        to.getOutputStream().write(bytes, 0, count);
      }
      Connection.close(to, Ending.CLOSED);
    } catch (IOException e) {
      Connection.close(to, Ending.RESET);
    }
  }

  private void reset() {
    relayed.forEach(socket -> Connection.close(socket, Ending.RESET));
  }

  private void exchange(int first, int end) throws Exception {
    for (int number = first; number < end; number++) {
      send(leader, number);
      send(member, number);
    }
    for (int number = first; number < end; number++) {
      if (number == first + 1) {
        reset();
      }
      assertThat(leader.received.take()).isEqualTo(message(number));
      assertThat(member.received.take()).isEqualTo(message(number));
    }
  }

  @Test
  void messagesOutlastResetsAndTheNetworkSeesOnlyTheGreetings() throws Exception {
    for (int first = 1; first < 2500; first += 500) {
      exchange(first, first + 500);
    }
    assertThat(List.of(leader.closed, member.closed)).noneMatch(CompletableFuture::isDone);
    assertThat(seen.toString(ISO_8859_1).split("the-uid", -1)).hasSizeGreaterThan(2);
    assertThat(seen.toString(ISO_8859_1).indexOf(SECRET)).isNegative();
  }

  @Test
  void aMessageThatIsAlteredOnItsWayEndsTheLinkUndelivered() throws Exception {
    damaging = true;
    send(member, 1);
    assertThat(leader.closed.get()).contains("altered on its way");
    assertThat(leader.received).isEmpty();
  }

  @Test
  void anEndThatHangsUpIsNotWaitedFor() throws Exception {
    loop.post(hangUp);
    assertThat(leader.closed.get()).isEqualTo("the connection was closed");
  }
}
