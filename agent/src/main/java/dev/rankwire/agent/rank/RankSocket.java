package dev.rankwire.agent.rank;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.BufferedInput;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Readers;
import dev.rankwire.pmi.protocol.ByteSource;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The agent's end of a socket to a rank. Bad bytes close this socket and do nothing else. */
final class RankSocket {
  /** More than a job has ranks, each of which may be the subject of a message. */
  private static final int MAX_UNSENT = 1 << 20;

  private static final Duration RETRY = Duration.ofMillis(20);

  private final Descriptor socket;
  private final EventLoop loop;
  private final Consumer<String> onFault;
  private final BufferedInput input;
  private final Queue<byte[]> unsent = new ArrayDeque<>();
  private boolean faulty;
  private boolean closed;

  RankSocket(Descriptor socket, EventLoop loop, Consumer<String> onFault) {
    this.socket = socket;
    input = new BufferedInput(socket, 2048);
    this.loop = loop;
    this.onFault = onFault;
  }

  /** Decodes on another thread, and runs {@code handler} and {@code onEnd} on the loop. */
  <M> void listen(Function<ByteSource, @Nullable M> decoder, Consumer<M> handler, Runnable onEnd) {
    Readers.whenReadable(
        socket,
        () -> {
          if (readAvailable(decoder, handler)) {
            listen(decoder, handler, onEnd);
          } else {
            loop.post(
                () -> {
                  closed = true;
                  socket.close();
                  onEnd.run();
                });
          }
        });
  }

  /** Never blocks: the socket is closed if the rank does not read its replies. */
  void send(byte[] bytes) {
    if (!closed && !socket.offer(bytes)) {
      socket.shutDown();
    }
  }

  /**
   * For a short message that the rank did not ask for, and may be slow to read. It waits here while
   * the socket is full.
   */
  void sendQueued(byte[] bytes) {
    if (unsent.size() == MAX_UNSENT) {
      drain();
    } else if (!closed && unsent.add(bytes) && unsent.size() == 1) {
      sendUnsent();
    }
  }

  /**
   * Ends the socket once what has arrived is handled, even if the rank's children still hold it.
   */
  void drain() {
    if (!closed) {
      socket.shutDown();
    }
  }

  private void sendUnsent() {
    while (!closed && !unsent.isEmpty()) {
      if (!socket.offer(unsent.element())) {
        loop.after(RETRY, this::sendUnsent);
        return;
      }
      unsent.remove();
    }
  }

  /** Returns whether more may come. */
  private <M> boolean readAvailable(
      Function<ByteSource, @Nullable M> decoder, Consumer<M> handler) {
    try {
      do {
        M message = decoder.apply(input);
        if (message == null) {
          return false;
        }
        loop.postAndWait(() -> handle(message, handler));
      } while (!faulty && input.hasMore());
      return !faulty;
    } catch (ProtocolException e) {
      loop.post(() -> onFault.accept(String.valueOf(e.getMessage())));
      return false;
    }
  }

  private <M> void handle(M message, Consumer<M> handler) {
    try {
      handler.accept(message);
    } catch (ProtocolException e) {
      faulty = true;
      onFault.accept(String.valueOf(e.getMessage()));
    }
  }
}
