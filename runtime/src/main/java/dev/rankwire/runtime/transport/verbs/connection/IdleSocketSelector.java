package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.socket.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** One thread that watches every idle socket, so that a peer costs no thread of its own. */
final class IdleSocketSelector implements AutoCloseable {
  private final Selector selector;

  IdleSocketSelector() {
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw new TransportException("cannot watch sockets: " + OpenFileLimit.explain(e), e);
    }
    Thread.ofPlatform().daemon().name("rankwire-verbs-watch").start(this::run);
  }

  /** Runs the action once, when there is something to read and the socket may block again. */
  void whenReadable(SocketChannel socket, Runnable action) throws IOException {
    try {
      socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, action);
      selector.wakeup();
    } catch (ClosedSelectorException e) {
      throw (IOException) new ClosedChannelException().initCause(e);
    }
  }

  private void run() {
    List<SelectionKey> readable = new ArrayList<>();
    try {
      while (true) {
        selector.select(readable::add);
        readable.forEach(SelectionKey::cancel);
        // A cancelled key leaves its selector only at the next selection. Others come up again.
        selector.selectNow(_ -> {});
        readable.forEach(key -> ((Runnable) key.attachment()).run());
        readable.clear();
      }
    } catch (ClosedSelectorException closed) {
      // The transport is closing.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    Sockets.closeQuietly(selector);
  }
}
