package dev.rankwire.agent.rank;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.pmi.protocol.ByteSource;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The agent's end of a socket to a rank. Bad bytes close this socket and do nothing else. */
final class RankSocket implements ByteSource {
  private final Descriptor socket;
  private final EventLoop loop;
  private final Consumer<String> onFault;
  private final byte[] buffer = new byte[2048];
  private int position;
  private int limit;
  private boolean faulty;
  private boolean closed;

  RankSocket(Descriptor socket, EventLoop loop, Consumer<String> onFault) {
    this.socket = socket;
    this.loop = loop;
    this.onFault = onFault;
  }

  /** Decodes on a thread of its own, and runs {@code handler} and {@code onEnd} on the loop. */
  <M> void listen(Function<ByteSource, @Nullable M> decoder, Consumer<M> handler, Runnable onEnd) {
    Thread.ofPlatform()
        .daemon()
        .name("rank-socket")
        .start(
            () -> {
              readAll(decoder, handler);
              loop.post(
                  () -> {
                    closed = true;
                    socket.close();
                    onEnd.run();
                  });
            });
  }

  /** Never waits: a rank that lets its answers pile up is cut off. */
  void send(byte[] bytes) {
    if (!closed && !socket.offer(bytes)) {
      socket.shutDown();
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

  @Override
  public int next() {
    if (position == limit) {
      position = 0;
      limit = socket.read(buffer, 0, buffer.length);
    }
    return limit == 0 ? -1 : buffer[position++] & 0xff;
  }

  private <M> void readAll(Function<ByteSource, @Nullable M> decoder, Consumer<M> handler) {
    try {
      while (!faulty) {
        M message = decoder.apply(this);
        if (message == null) {
          return;
        }
        loop.postAndWait(() -> handle(message, handler));
      }
    } catch (ProtocolException e) {
      loop.post(() -> onFault.accept(String.valueOf(e.getMessage())));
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
