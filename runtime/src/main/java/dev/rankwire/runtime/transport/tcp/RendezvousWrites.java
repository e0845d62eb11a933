package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer.Completion;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;

/**
 * The long messages that one link has to write, one after the other. Native memory is written from
 * where it lies. Each goes in pieces, between which frames get their turn.
 */
final class RendezvousWrites {
  static final int MAX_PIECE_BYTES = 1024 * 1024;

  /** It stays in the second-level cache, and with its header fills four of the kernel's packets. */
  private static final int STAGED_PIECE_BYTES = 255 * 1024;

  private static final int MAX_SPARES = 64;

  private static final class Push {
    final Region source = new Region();
    int landing;
    long written;

    @SuppressWarnings("NullAway.Init") // Set whenever it is queued.
    Completion completion;
  }

  private final SocketBuffer outgoing;

  /** At most one for each open transfer. */
  private final ArrayDeque<Push> queue = new ArrayDeque<>(2);

  private final ArrayDeque<Push> spares = new ArrayDeque<>(2);

  /** What the current piece has left to write, beyond what is in the buffer. */
  private int pieceLeft;

  RendezvousWrites(SocketBuffer outgoing) {
    this.outgoing = outgoing;
  }

  void add(int landing, Region source, Completion completion) {
    Push push = spares.isEmpty() ? new Push() : spares.removeLast();
    push.source.set(source);
    push.landing = landing;
    push.written = 0;
    push.completion = completion;
    queue.add(push);
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /** While true, no frame may be written. */
  boolean isInsidePiece() {
    return pieceLeft > 0;
  }

  /** Writes once, and never beyond the end of a piece. Returns whether anything happened. */
  boolean writeTo(SocketChannel channel) throws IOException {
    Push push = queue.element();
    if (pieceLeft == 0 && outgoing.isEmpty() && push.written < push.source.size()) {
      startPiece(push);
    }
    int before = outgoing.size() + pieceLeft;
    long address = push.source.address();
    if (address == 0 && pieceLeft > 0) {
      push.source.read(push.written, outgoing.append(pieceLeft), pieceLeft);
      advance(push, pieceLeft);
    }
    if (pieceLeft > 0) {
      advance(push, outgoing.writeTo(channel, address + push.written, pieceLeft));
    } else if (!outgoing.isEmpty()) {
      outgoing.writeTo(channel);
    }
    if (push.written == push.source.size() && outgoing.isEmpty()) {
      finish();
      return true;
    }
    return outgoing.size() + pieceLeft < before;
  }

  /** For a link that has broken. The completions are never called. */
  void clear() {
    queue.clear();
    pieceLeft = 0;
  }

  private void startPiece(Push push) {
    int most = push.source.address() == 0 ? STAGED_PIECE_BYTES : MAX_PIECE_BYTES;
    pieceLeft = (int) Math.min(most, push.source.size() - push.written);
    TcpHeader.write(outgoing.append(TcpHeader.BYTES), TcpHeader.PIECE, push.landing, pieceLeft, 0);
  }

  private void advance(Push push, int bytes) {
    push.written += bytes;
    pieceLeft -= bytes;
  }

  private void finish() {
    Push push = queue.remove();
    push.source.clear();
    if (spares.size() < MAX_SPARES) {
      spares.add(push);
    }
    push.completion.onTransferred();
  }
}
