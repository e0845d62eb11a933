package dev.rankwire.agent.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/**
 * An attempt that starts during an upgrade can have agents of version 1, which do not encrypt. Such
 * an agent must get through the handshake and then lose the connection: it reports that as a lost
 * pod, which is a disruption. If the handshake failed, it would wait or retry for ever.
 */
class MixedReleasesTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final AttemptId ATTEMPT = new AttemptId("uid", 1);
  private static final String NONCE = "0123456789abcdef".repeat(2);

  private final Credential credential = Credential.generate();
  private final EventLoop loop = new EventLoop();

  private PodIdentity pod(int index) {
    return new PodIdentity(ATTEMPT, new JobShape(2, 1), index, credential);
  }

  private static Connection inClear(Socket socket) throws IOException {
    return new Connection(socket, socket, LinkCodec.MAX_UPWARD_BYTES, Duration.ofSeconds(30));
  }

  @Test
  void anEarlierPodIsAdmittedAndThenLosesItsLink() throws IOException {
    Endpoint leader =
        LeaderAcceptor.open(LOOPBACK.getHostAddress(), pod(0), loop, _ -> new RecordingListener());
    try (Socket socket = new Socket(LOOPBACK, leader.port())) {
      Connection earlier = inClear(socket);
      Hello hello = new Hello(1, ATTEMPT, 1, NONCE);
      earlier.write(hello);
      Challenge challenge = (Challenge) earlier.read();
      assertThat(challenge.version()).isEqualTo(1);
      Handshake handshake = new Handshake(credential, hello, challenge, new byte[0]);
      earlier.write(handshake.proofOf(Side.CALLER));
      handshake.verify(Side.ANSWERER, earlier.read());
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void anEarlierPodZeroAdmitsThisPodAndThenLosesItsLink() throws IOException {
    try (ServerSocket leader = new ServerSocket(0, 0, LOOPBACK)) {
      Runnable hangUp =
          new Dialer(pod(1), loop)
              .openLeaderLink(
                  new Endpoint(LOOPBACK.getHostAddress(), leader.getLocalPort()),
                  new RecordingListener(),
                  _ -> {});
      try (Socket socket = leader.accept()) {
        Connection earlier = inClear(socket);
        Hello hello = (Hello) earlier.read();
        Challenge challenge = new Challenge(1, NONCE);
        earlier.write(challenge);
        Handshake handshake = new Handshake(credential, hello, challenge, new byte[0]);
        handshake.verify(Side.CALLER, earlier.read());
        earlier.write(handshake.proofOf(Side.ANSWERER));
        assertThatThrownBy(earlier::read).isInstanceOf(SocketException.class);
      } finally {
        hangUp.run();
      }
    }
  }
}
