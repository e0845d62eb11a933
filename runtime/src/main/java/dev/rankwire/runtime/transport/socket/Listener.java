package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The accept loop of an ephemeral port. No two connections share a thread at one time, so a silent
 * client delays no other.
 */
final class Listener implements Closeable {
  /** The owner of a port. Its methods are called on the listener's threads. */
  interface Handler {
    /** Gets a blocking socket whose reads time out, and must close it or pass it on. */
    void onConnection(SocketChannel channel);

    /** For how long accepting a waiting client may fail before that is reported. */
    Duration acceptTimeout();

    /**
     * A client has waited that long, usually because this process has no descriptor left. The
     * client cannot tell that from a pause, and goes on waiting. The listener goes on trying.
     */
    void onAcceptFailure(String cause);
  }

  /** Connections being handled at once. Further clients wait in the kernel's backlog. */
  private static final int MAX_CONNECTIONS = 256;

  private static final int BACKLOG = 4096;
  private static final int HANDSHAKE_TIMEOUT_MILLIS = 10_000;

  private final ServerSocketChannel socket = ServerSocketChannel.open();
  private final Semaphore permits = new Semaphore(MAX_CONNECTIONS);
  private final ReusedThreads threads = new ReusedThreads("rankwire-handshake", MAX_CONNECTIONS);

  /** With no descriptor left, accept fails even if no client waits. This tells whether one does. */
  private final Selector selector;

  Listener(InetAddress address) throws IOException {
    try {
      socket.bind(new InetSocketAddress(address, 0), BACKLOG).configureBlocking(false);
      selector = Selector.open();
    } catch (IOException e) {
      Sockets.closeQuietly(socket);
      throw e;
    }
    socket.register(selector, SelectionKey.OP_ACCEPT);
  }

  /** Still valid once closed. */
  String address() {
    return LocalAddress.format(socket.socket());
  }

  void start(String threadName, Handler handler) {
    Thread.ofPlatform().daemon().name(threadName).start(() -> acceptUntilClosed(handler));
  }

  @Override
  public void close() {
    Sockets.closeQuietly(socket);
    // A socket stays open for as long as a selector has it.
    Sockets.closeQuietly(selector);
    threads.close();
  }

  private void acceptUntilClosed(Handler handler) {
    while (socket.isOpen()) {
      permits.acquireUninterruptibly();
      SocketChannel channel = next(handler);
      if (channel == null) {
        permits.release();
      } else {
        threads.execute(() -> handle(channel, handler));
      }
    }
  }

  private @Nullable SocketChannel next(Handler handler) {
    try {
      selector.select(_ -> {});
      return accept(new RetryBudget(handler.acceptTimeout()));
    } catch (ClosedSelectorException closed) {
      return null;
    } catch (IOException e) {
      handler.onAcceptFailure(OpenFileLimit.explain(e));
      return null;
    }
  }

  private @Nullable SocketChannel accept(RetryBudget tries) throws IOException {
    while (socket.isOpen()) {
      try {
        return socket.accept();
      } catch (IOException e) {
        if (socket.isOpen() && !tries.awaitNext()) {
          throw e;
        }
      }
    }
    return null;
  }

  private void handle(SocketChannel channel, Handler handler) {
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.socket().setSoTimeout(HANDSHAKE_TIMEOUT_MILLIS);
      handler.onConnection(channel);
    } catch (IOException reset) {
      Sockets.closeQuietly(channel);
    } catch (RuntimeException | Error e) {
      // The first handshake reads the JDK's security files, which takes a descriptor too.
      handler.onAcceptFailure((e + ". " + OpenFileLimit.adviceOr("")).strip());
    } finally {
      permits.release();
    }
  }
}
