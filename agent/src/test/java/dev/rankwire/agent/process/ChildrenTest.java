package dev.rankwire.agent.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChildrenTest {
  private final Children children = new Children();

  @Test
  void aSocketThatIsOpenedAfterTheFirstChildReachesNoLaterOne() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      List<String> before = socketsOfAChild();
      try (Socket late = NetworkSockets.open()) {
        late.connect(server.getLocalSocketAddress());
        assertThat(socketsOfAChild()).isSubsetOf(before);
      }
    }
  }

  @Test
  void norDoesOneThatIsAcceptedThen() throws IOException {
    try (ServerSocketChannel door = ServerSocketChannel.open();
        Socket caller = NetworkSockets.open()) {
      door.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      caller.connect(door.getLocalAddress());
      List<String> before = socketsOfAChild();
      try (Socket _ = NetworkSockets.accept(door)) {
        assertThat(socketsOfAChild()).isSubsetOf(before);
      }
    }
  }

  private List<String> socketsOfAChild() {
    Command listing = new Command(List.of("ls", "-l", "/proc/self/fd"), Map.of(), null);
    Child child = children.spawn(listing, false, _ -> {});
    byte[] bytes = new byte[1 << 16];
    int size = 0;
    for (int count; (count = child.output().read(bytes, size, bytes.length - size)) > 0; ) {
      size += count;
    }
    child.output().close();
    child.errors().close();
    String text = new String(bytes, 0, size, UTF_8);
    assertThat(text).contains("pipe:");
    return text.lines()
        .filter(line -> line.contains("socket:"))
        .map(line -> line.substring(line.indexOf("socket:")))
        .toList();
  }
}
