package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.socket.ReusedThreads;
import dev.rankwire.runtime.transport.socket.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs the steps of all set-ups, so that a peer costs no thread of its own. One thread watches
 * every socket. A step may wait for the kernel or a device, but never for a peer, so a bounded
 * number of threads cannot deadlock.
 */
final class SetupThreads implements AutoCloseable {
  /** Only a path that does not answer keeps a step for long. */
  private static final int MAX_STEPS_AT_ONCE = 64;

  final ReusedThreads steps = new ReusedThreads("rankwire-verbs-setup", MAX_STEPS_AT_ONCE);

  private final Selector selector;

  SetupThreads() {
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw new TransportException("cannot watch sockets: " + OpenFileLimit.explain(e), e);
    }
    Thread.ofPlatform().daemon().name("rankwire-verbs-watch").start(this::watch);
  }

  /** Runs the step once, when there is something to read. */
  void whenReadable(SocketChannel socket, Runnable step) throws IOException {
    try {
      socket.register(selector, SelectionKey.OP_READ, step);
      selector.wakeup();
    } catch (ClosedSelectorException | CancelledKeyException e) {
      throw (IOException) new ClosedChannelException().initCause(e);
    }
  }

  CompletableFuture<Void> after(Duration pause) {
    return CompletableFuture.runAsync(
        () -> {}, CompletableFuture.delayedExecutor(pause.toNanos(), TimeUnit.NANOSECONDS, steps));
  }

  /** A socket that has been watched stays open until the next selection. */
  void close(SocketChannel socket) {
    Sockets.closeQuietly(socket);
    selector.wakeup();
  }

  private void watch() {
    try {
      while (true) {
        selector.select(this::onReadable);
      }
    } catch (ClosedSelectorException closed) {
      // The transport is closing.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void onReadable(SelectionKey key) {
    try {
      key.interestOps(0);
      steps.execute((Runnable) key.attachment());
    } catch (CancelledKeyException closed) {
      // Closing the channel has ended its wait.
    }
  }

  @Override
  public void close() {
    Sockets.closeQuietly(selector);
    steps.close();
  }
}
