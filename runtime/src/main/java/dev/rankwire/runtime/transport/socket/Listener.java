package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the calls to an ephemeral port, and answers each on a thread of its own. */
final class Listener implements Closeable {
  /** Calls being answered at once. Further callers wait in the kernel's backlog. */
  private static final int MAX_ANSWERS = 256;

  private static final int BACKLOG = 4096;

  private final ServerSocketChannel socket = ServerSocketChannel.open();
  private final Semaphore room = new Semaphore(MAX_ANSWERS);

  /** With no descriptor left, an accept fails whether or not anybody calls. This tells which. */
  private final Selector callers;

  Listener(InetAddress address) throws IOException {
    try {
      socket.bind(new InetSocketAddress(address, 0), BACKLOG).configureBlocking(false);
      callers = Selector.open();
    } catch (IOException e) {
      Connector.discard(socket);
      throw e;
    }
    socket.register(callers, SelectionKey.OP_ACCEPT);
  }

  String address() {
    return LocalAddress.format(socket.socket());
  }

  /**
   * Returns once closed.
   *
   * @param answer gets a blocking socket, which it must close or hand on
   * @param patience how long a caller may be impossible to accept
   * @throws IOException after that time, since the caller would take this rank for paused, and wait
   */
  void serve(ThreadFactory threads, Consumer<SocketChannel> answer, Supplier<Duration> patience)
      throws IOException {
    try {
      while (socket.isOpen()) {
        room.acquireUninterruptibly();
        callers.select(_ -> {});
        SocketChannel channel = accept(new RetryBudget(patience.get()));
        if (channel == null) {
          room.release();
        } else {
          threads.newThread(() -> answerInRoom(answer, channel)).start();
        }
      }
    } catch (ClosedSelectorException closed) {
      // There will be no more callers.
    }
  }

  @Override
  public void close() {
    Connector.discard(socket);
    // A socket stays open for as long as a selector has it.
    Connector.discard(callers);
  }

  private @Nullable SocketChannel accept(RetryBudget tries) throws IOException {
    while (socket.isOpen()) {
      try {
        return socket.accept();
      } catch (IOException e) {
        if (socket.isOpen() && !tries.awaitNext()) {
          throw new IOException(OpenFileLimit.explain(e), e);
        }
      }
    }
    return null;
  }

  private void answerInRoom(Consumer<SocketChannel> answer, SocketChannel channel) {
    try {
      answer.accept(channel);
    } finally {
      room.release();
    }
  }
}
