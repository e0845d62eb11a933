package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.link.AcceptLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;

/** Accepts connections where a probe expects sshd, and closes them unread. */
final class ProbePort {
  private ProbePort() {}

  static void open(int port) throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open();
    // With host networking, the workers on a node all listen on this one port.
    listener.setOption(StandardSocketOptions.SO_REUSEPORT, true).bind(new InetSocketAddress(port));
    AcceptLoop.start(listener, Socket::close);
  }
}
