package dev.rankwire.runtime.transport.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.transport.JobSecret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ListeningPortTest {
  @Test
  void acceptTimesOutThoughAnAuthenticatedClientGoesSilent() throws IOException {
    try (ListeningPort port = new ListeningPort(InetAddress.getLoopbackAddress());
        Socket _ = authenticatedClientOf(port)) {

      assertThatThrownBy(() -> port.accept(Duration.ofMillis(300)))
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void aClientThatIsDroppedInTheHandshakeConnectsAgain() throws Exception {
    JobSecret secret = JobSecret.generate();
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String name = "rankwire:" + LocalAddress.format(server) + "/" + secret.format();
      Duration timeout = Duration.ofSeconds(20);
      FutureTask<Socket> call = new FutureTask<>(() -> ListeningPort.call(name, timeout, timeout));
      Thread.ofPlatform().daemon().start(call);
      server.accept().close();
      try (Socket second = server.accept()) {
        new Handshake(secret, 0, 2).asServer(second);
        second.getOutputStream().write(0);
        try (Socket client = call.get()) {
          assertThat(client.getLocalPort()).isEqualTo(second.getPort());
        }
      }
    }
  }

  @Test
  void closingDisconnectsAWaitingClientAndFailsTheAccept() throws IOException {
    ListeningPort port = new ListeningPort(InetAddress.getLoopbackAddress());
    try (Socket client = authenticatedClientOf(port)) {
      port.giveUp("the children have ended");

      assertThatThrownBy(() -> Handshake.read(client, 1)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> port.accept(Duration.ofSeconds(20)))
          .hasMessage("the children have ended");
    }
  }

  private static Socket authenticatedClientOf(ListeningPort port) throws IOException {
    String name = port.name();
    int slash = name.lastIndexOf('/');
    Socket client = new Socket();
    client.connect(LocalAddress.parse(name.substring("rankwire:".length(), slash)));
    new Handshake(JobSecret.parse(name.substring(slash + 1)), 1, 2).asClient(client, 0);
    return client;
  }

  /** For a socket, a time-out of zero means no limit. */
  @ParameterizedTest
  @CsvSource({"PT20S, 10000, 20000", "P36500D, 0, 0"})
  void theAcceptedSocketKeepsTheTimeOut(Duration timeout, int leastMillis, int mostMillis)
      throws Exception {
    try (ListeningPort port = new ListeningPort(InetAddress.getLoopbackAddress())) {
      FutureTask<Socket> call =
          new FutureTask<>(() -> ListeningPort.call(port.name(), timeout, timeout));
      Thread.ofPlatform().daemon().start(call);
      try (Socket server = port.accept(timeout);
          Socket client = call.get()) {
        assertThat(server.getSoTimeout()).isBetween(leastMillis, mostMillis);
        assertThat(client.getSoTimeout()).isBetween(leastMillis, mostMillis);
      }
    }
  }
}
