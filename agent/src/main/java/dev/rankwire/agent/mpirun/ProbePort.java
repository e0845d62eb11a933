package dev.rankwire.agent.mpirun;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Accepts connections where a probe expects sshd, and closes them unread. */
final class ProbePort {
  private ProbePort() {}

  static void open(int port) throws IOException {
    ServerSocket door = new ServerSocket();
    // With host networking, the workers on a node all listen on this one port.
    door.setOption(StandardSocketOptions.SO_REUSEPORT, true).bind(new InetSocketAddress(port));
    Thread.startVirtualThread(
        () -> {
          while (true) {
            try {
              door.accept().close();
            } catch (IOException outOfDescriptors) {
              LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
          }
        });
  }
}
