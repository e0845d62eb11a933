package dev.rankwire.agent.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.pmi.protocol.LinkMessage.CallVerb;
import java.util.concurrent.Semaphore;

/**
 * Sends what a pipe holds to a {@link StreamReceiver}, never more than a window ahead of it. So a
 * slow reader holds up the one process that writes, and never the link that all calls share.
 */
final class StreamSender {
  private static final int WINDOW_PIECES = 32;

  private final CallChannel wire;
  private final int stream;
  private final Semaphore credit = new Semaphore(WINDOW_PIECES);
  private volatile boolean unread;
  private volatile boolean discarding;

  StreamSender(CallChannel wire, int stream) {
    this.wire = wire;
    this.stream = stream;
  }

  /** Closes the pipe at its end, and then runs {@code onEnd} on the loop. */
  void start(Descriptor pipe, Runnable onEnd) {
    Thread.ofPlatform()
        .daemon()
        .name("call-sender")
        .start(
            () -> {
              sendAll(pipe);
              pipe.close();
              wire.loop().post(onEnd);
            });
  }

  void taken() {
    credit.release();
  }

  /** Nothing will be taken any more, but the writer is to go on undisturbed. */
  void discard() {
    discarding = true;
    credit.release();
  }

  /** The pipe is closed after its next bytes, and its writer learns of it as in any pipeline. */
  void stop() {
    unread = true;
    credit.release();
  }

  private void sendAll(Descriptor pipe) {
    byte[] piece = new byte[CallChannel.PIECE_BYTES];
    while (!unread) {
      int length = pipe.read(piece, 0, piece.length);
      if (length == 0) {
        return;
      }
      if (!discarding) {
        credit.acquireUninterruptibly();
        wire.send(CallVerb.DATA, stream, new String(piece, 0, length, ISO_8859_1));
      }
    }
  }
}
