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
  void acceptTimesOutThoughAProvenCallerGoesSilent() throws IOException {
    try (ListeningPort port = new ListeningPort(InetAddress.getLoopbackAddress());
        Socket caller = new Socket()) {
      String name = port.name();
      int slash = name.lastIndexOf('/');
      caller.connect(LocalAddress.parse(name.substring("rankwire:".length(), slash)));
      new Handshake(JobSecret.parse(name.substring(slash + 1)), 1, 2).call(caller, 0);

      assertThatThrownBy(() -> port.accept(Duration.ofMillis(300)))
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void aCallerThatIsDroppedAsAStrangerCallsAgain() throws Exception {
    JobSecret secret = JobSecret.draw();
    try (ServerSocket owner = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String name = "rankwire:" + LocalAddress.format(owner) + "/" + secret.format();
      Duration patience = Duration.ofSeconds(20);
      FutureTask<Socket> call =
          new FutureTask<>(() -> ListeningPort.call(name, patience, patience));
      Thread.ofPlatform().daemon().start(call);
      owner.accept().close();
      try (Socket second = owner.accept()) {
        new Handshake(secret, 0, 2).answer(second);
        second.getOutputStream().write(0);
        try (Socket caller = call.get()) {
          assertThat(caller.getLocalPort()).isEqualTo(second.getPort());
        }
      }
    }
  }

  /** Zero is a socket's word for no limit. */
  @ParameterizedTest
  @CsvSource({"PT20S, 10000, 20000", "P36500D, 0, 0"})
  void theMeetingThatFollowsKeepsTheTimeOut(Duration patience, int leastMillis, int mostMillis)
      throws Exception {
    try (ListeningPort port = new ListeningPort(InetAddress.getLoopbackAddress())) {
      FutureTask<Socket> call =
          new FutureTask<>(() -> ListeningPort.call(port.name(), patience, patience));
      Thread.ofPlatform().daemon().start(call);
      try (Socket owner = port.accept(patience);
          Socket caller = call.get()) {
        assertThat(owner.getSoTimeout()).isBetween(leastMillis, mostMillis);
        assertThat(caller.getSoTimeout()).isBetween(leastMillis, mostMillis);
      }
    }
  }
}
