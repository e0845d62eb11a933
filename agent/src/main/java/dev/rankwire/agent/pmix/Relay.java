package dev.rankwire.agent.pmix;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Readers;
import java.time.Duration;

/**
 * Copies bytes between a rank's connection and one to the server. It does not pass on the end of
 * either at once, because Open MPI would make other ranks exit before the agent knows the cause.
 */
final class Relay {
  private static final int BUFFER_BYTES = 16 * 1024;

  /** Enough for the agent to learn that the server has died, if that is why it hung up. */
  private static final Duration HANG_UP_DELAY = Duration.ofSeconds(1);

  private final EventLoop loop;
  private final Descriptor rank;
  private final Descriptor server;
  private volatile boolean answered;
  private int openEnds = 2;

  Relay(EventLoop loop, Descriptor rank, Descriptor server) {
    this.loop = loop;
    this.rank = rank;
    this.server = server;
  }

  /** {@code onRankEnd} runs on the loop. The server hears of that end by {@link #hangUp} alone. */
  void start(Runnable onRankEnd) {
    copy(rank, server, onRankEnd);
    copy(server, rank, () -> loop.after(HANG_UP_DELAY, this::hangUp));
  }

  void hangUp() {
    if (isOpen()) {
      rank.shutDown();
      server.shutDown();
    }
  }

  /** Whether the server has said anything. */
  boolean isAnswered() {
    return answered;
  }

  boolean isOpen() {
    return openEnds > 0;
  }

  private void copy(Descriptor from, Descriptor to, Runnable onEnd) {
    Readers.whenReadable(
        from,
        () -> {
          byte[] buffer = new byte[BUFFER_BYTES];
          int count = from.read(buffer, 0, buffer.length);
          if (count > 0) {
            if (from.number() == server.number()) {
              answered = true;
            }
            // If the other end has gone, its own reader finds that out.
            var _ = to.write(buffer, count);
            copy(from, to, onEnd);
          } else {
            loop.post(() -> ended(onEnd));
          }
        });
  }

  private void ended(Runnable onEnd) {
    if (--openEnds == 0) {
      rank.close();
      server.close();
    }
    onEnd.run();
  }
}
