package dev.rankwire.runtime.transport.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.JobSecret;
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
                  bootstrap, settings.newRegistry(), JobSecret.agree(bootstrap), null),
              outcomes::release);
      bootstrap.fence();
    }

    Connector.Outcome next() throws InterruptedException {
      outcomes.acquire();
      return connector.poll();
    }

    Socket dialSelf() throws IOException {
      String published = bootstrap.get("rankwire-test-socket-" + bootstrap.rank());
      return new Socket(
          InetAddress.getLoopbackAddress(), Integer.parseInt(published.replaceAll(".*/", "")));
    }

    /** Both ranks call, and prove that they hold the two ends of one socket. */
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
  void twoRanksThatCallAtOnceKeepOneSocket() {
    ThreadJob patient = ThreadJob.of(2);
    patient.launch(
        bootstrap -> {
          try (End end = new End(patient, bootstrap)) {
            end.assertConnects();
          }
        });
  }

  @Test
  void strangersAreTurnedAwayAndTheJobStillConnects() {
    ThreadJob patient = ThreadJob.of(2);
    patient.launch(
        bootstrap -> {
          try (End end = new End(patient, bootstrap);
              Socket silent = end.dialSelf();
              Socket noisy = end.dialSelf();
              Socket otherJob = end.dialSelf()) {
            byte[] noise = new byte[4096];
            new SplittableRandom(1).nextBytes(noise);
            noisy.getOutputStream().write(noise);
            assertClosed(noisy);

            JobSecret wrong = JobSecret.agree(ThreadBootstrap.job(0).getFirst());
            Handshake impostor = new Handshake(wrong, 1 - bootstrap.rank(), 2);
            assertThatThrownBy(() -> impostor.call(otherJob, bootstrap.rank()))
                .hasMessageContaining("another job or attempt");
            otherJob.getOutputStream().write(new byte[JobSecret.PROOF_BYTES]);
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

  /** To the caller, its own pause looks the same: a long handshake, and then a closed socket. */
  @Test
  void aCallThatIsDroppedAfterAPauseLongerThanTheTimeOutIsMadeAgain() {
    assertThat(callAPeerThatDrops(1, Duration.ofMillis(1200)))
        .isInstanceOf(Connector.Connected.class);
  }

  @Test
  void aPeerThatDropsEveryCallIsReported() {
    assertThat(callAPeerThatDrops(Integer.MAX_VALUE, Duration.ZERO))
        .isInstanceOf(Connector.Unreachable.class);
  }

  private Connector.Outcome callAPeerThatDrops(int calls, Duration after) {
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
            Handshake handshake = new Handshake(JobSecret.agree(bootstrap), 1, 2);
            bootstrap.put("rankwire-test-socket-1", LocalAddress.format(peer));
            bootstrap.fence();
            var _ = outcome.thenRun(() -> Connector.discard(peer));
            for (int dropped = 0; dropped < calls; dropped++) {
              try (Socket _ = peer.accept()) {
                Thread.sleep(after);
              }
            }
            try (Socket kept = peer.accept()) {
              handshake.answer(kept);
              kept.getOutputStream().write(1);
            }
          } catch (SocketException closed) {
            assertThat(outcome).isDone();
          }
        });
    Connector.Outcome result = outcome.join();
    if (result instanceof Connector.Connected connected) {
      Connector.discard(connected.channel());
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
