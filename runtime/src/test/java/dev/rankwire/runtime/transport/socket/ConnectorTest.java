package dev.rankwire.runtime.transport.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.HmacKey;
import dev.rankwire.runtime.transport.JobSecret;
import dev.rankwire.runtime.transport.JobSecretExchange;
import dev.rankwire.runtime.transport.TransportContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class ConnectorTest {
  private final ThreadJob job = ThreadJob.of(2).with("CONNECT_TIMEOUT_SECONDS", "1");

  private static final class End implements AutoCloseable {
    final Semaphore outcomes = new Semaphore(0);
    final ThreadBootstrap bootstrap;
    final Connector connector;

    End(ThreadJob settings, ThreadBootstrap bootstrap) {
      this.bootstrap = bootstrap;
      connector =
          new Connector(
              "test",
              new TransportContext(
                  bootstrap, settings.newRegistry(), JobSecretExchange.run(bootstrap), null),
              outcomes::release);
      bootstrap.fence();
    }

    Connector.Outcome next() throws InterruptedException {
      outcomes.acquire();
      return connector.poll();
    }

    Socket connectToSelf() throws IOException {
      String published = bootstrap.get("rankwire-test-socket-" + bootstrap.rank());
      return new Socket(
          InetAddress.getLoopbackAddress(), Integer.parseInt(published.replaceAll(".*/", "")));
    }

    /** Both ranks connect, and prove that they hold the two ends of one socket. */
    void assertConnects() throws Exception {
      int other = 1 - bootstrap.rank();
      connector.connect(other);
      Connector.Connected connected = (Connector.Connected) next();
      assertThat(connected.peer()).isEqualTo(other);
      connected.channel().configureBlocking(true);
      connected.channel().write(ByteBuffer.wrap(new byte[] {(byte) other}));
      assertThat(connected.channel().socket().getInputStream().read()).isEqualTo(bootstrap.rank());
      bootstrap.fence();
      assertThat(connector.poll()).isNull();
      connected.channel().close();
    }

    @Override
    public void close() {
      connector.close();
    }
  }

  @RepeatedTest(30)
  void twoRanksThatConnectAtOnceKeepOneSocket() {
    ThreadJob defaultTimeout = ThreadJob.of(2);
    defaultTimeout.launch(
        bootstrap -> {
          try (End end = new End(defaultTimeout, bootstrap)) {
            end.assertConnects();
          }
        });
  }

  @Test
  void unauthenticatedClientsAreRejectedAndTheJobStillConnects() {
    ThreadJob defaultTimeout = ThreadJob.of(2);
    defaultTimeout.launch(
        bootstrap -> {
          try (End end = new End(defaultTimeout, bootstrap);
              Socket silent = end.connectToSelf();
              Socket noisy = end.connectToSelf();
              Socket otherJob = end.connectToSelf()) {
            byte[] noise = new byte[4096];
            new SplittableRandom(1).nextBytes(noise);
            noisy.getOutputStream().write(noise);
            assertClosed(noisy);

            JobSecret wrong = JobSecretExchange.run(ThreadBootstrap.job(0).getFirst());
            Handshake impostor = new Handshake(wrong, 1 - bootstrap.rank(), 2);
            assertThatThrownBy(() -> impostor.asClient(otherJob, bootstrap.rank()))
                .hasMessageContaining("another job or attempt");
            otherJob.getOutputStream().write(new byte[HmacKey.MAC_BYTES]);
            assertClosed(otherJob);

            assertThat(silent.isConnected()).isTrue();
            end.assertConnects();
          }
        });
  }

  @Test
  void aPeerThatDoesNotListenIsReportedWithItsAddress() {
    job.launch(
        bootstrap -> {
          try (End end = new End(job, bootstrap)) {
            if (bootstrap.rank() == 1) {
              end.close();
            }
            bootstrap.fence();
            if (bootstrap.rank() == 0) {
              end.connector.connect(1);
              assertThat(((Connector.Unreachable) end.next()).cause())
                  .contains("cannot connect to 127.0.0.1 port");
            }
          }
        });
  }

  /** To the client, its own pause looks the same: a long handshake, and then a closed socket. */
  @Test
  void aConnectionThatIsDroppedAfterAPauseLongerThanTheTimeOutIsRetried() {
    assertThat(connectToAPeerThatDrops(1, Duration.ofMillis(1200)))
        .isInstanceOf(Connector.Connected.class);
  }

  @Test
  void aPeerThatDropsEveryConnectionIsReported() {
    assertThat(connectToAPeerThatDrops(Integer.MAX_VALUE, Duration.ZERO))
        .isInstanceOf(Connector.Unreachable.class);
  }

  @Test
  void aPeerThatDiesWhileItsConnectionCrossesIsReported() {
    assertThat(
            connectTo(
                (server, handshake) -> {
                  reply(server, handshake, Connector.CROSSED);
                  server.close();
                }))
        .isInstanceOf(Connector.Unreachable.class);
  }

  @Test
  void aPeerWhoseCrossingConnectionHasFailedIsReported() {
    assertThat(
            connectTo(
                (server, handshake) -> {
                  reply(server, handshake, Connector.CROSSED);
                  reply(server, handshake, Connector.DUPLICATE);
                }))
        .isEqualTo(new Connector.Unreachable(1, "its own connection to this rank has failed"));
  }

  @Test
  void aPeerThatIsSlowToCrossIsWaitedForBeyondTheTimeOut() {
    assertThat(
            connectTo(
                (server, handshake) -> {
                  reply(server, handshake, Connector.CROSSED);
                  reply(server, handshake, Connector.CROSSED);
                  reply(server, handshake, Connector.ACCEPTED);
                }))
        .isInstanceOf(Connector.Connected.class);
  }

  private interface ScriptedPeer {
    void serve(ServerSocket server, Handshake handshake) throws Exception;
  }

  private static void reply(ServerSocket server, Handshake handshake, int reply)
      throws IOException {
    try (Socket client = server.accept()) {
      handshake.asServer(client);
      client.getOutputStream().write(reply);
    }
  }

  private Connector.Outcome connectToAPeerThatDrops(int connections, Duration after) {
    return connectTo(
        (server, handshake) -> {
          for (int dropped = 0; dropped < connections; dropped++) {
            try (Socket _ = server.accept()) {
              Thread.sleep(after);
            }
          }
          reply(server, handshake, Connector.ACCEPTED);
        });
  }

  private Connector.Outcome connectTo(ScriptedPeer script) {
    CompletableFuture<Connector.Outcome> outcome = new CompletableFuture<>();
    job.launch(
        bootstrap -> {
          if (bootstrap.rank() == 0) {
            try (End end = new End(job, bootstrap)) {
              end.connector.connect(1);
              outcome.complete(end.next());
            }
            return;
          }
          try (ServerSocket peer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Handshake handshake = new Handshake(JobSecretExchange.run(bootstrap), 1, 2);
            bootstrap.put("rankwire-test-socket-1", LocalAddress.format(peer));
            bootstrap.fence();
            var _ = outcome.thenRun(() -> Sockets.closeQuietly(peer));
            script.serve(peer, handshake);
          } catch (SocketException closed) {
            assertThat(outcome).isDone();
          }
        });
    Connector.Outcome result = outcome.join();
    if (result instanceof Connector.Connected connected) {
      Sockets.closeQuietly(connected.channel());
    }
    return result;
  }

  private static void assertClosed(Socket socket) throws IOException {
    try {
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    } catch (SocketException reset) {
      assertThat(reset).hasMessageContaining("reset");
    }
  }
}
