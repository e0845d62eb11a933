package dev.rankwire.agent.link;

import dev.rankwire.agent.process.NetworkSockets;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Accepts a listener's connections on a thread of its own, for the life of the process. */
public final class AcceptLoop {
  private static final Duration RETRY_DELAY = Duration.ofMillis(100);

  /** Takes over one connection. The next is not accepted until it returns. */
  @FunctionalInterface
  public interface Handler {
    void handle(Socket connection) throws IOException;
  }

  private AcceptLoop() {}

  /** {@code listener} must be bound. */
  public static void start(ServerSocketChannel listener, Handler handler) throws IOException {
    Selector selector = Selector.open();
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    Thread.startVirtualThread(() -> run(listener, selector, handler));
  }

  private static void run(ServerSocketChannel listener, Selector selector, Handler handler) {
    while (true) {
      try {
        Socket connection = NetworkSockets.accept(listener);
        if (connection == null) {
          selector.select(_ -> {});
        } else {
          handler.handle(connection);
        }
      } catch (IOException outOfDescriptors) {
        LockSupport.parkNanos(RETRY_DELAY.toNanos());
      }
    }
  }
}
