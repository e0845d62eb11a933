package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer.Completion;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The long messages that one link has to write, one after the other. Native memory and arrays are
 * written from where they lie. Each goes in pieces, between which frames get their turn.
 */
final class RendezvousWrites {
  static final int MAX_PIECE_BYTES = 1024 * 1024;

  /** It stays in the second-level cache, and with its header fills four of the kernel's packets. */
  private static final int STAGED_PIECE_BYTES = 255 * 1024;

  private static final int MAX_SPARES = 64;

  private static final class Write {
    final Region source = new Region();
    @Nullable MemorySegment array;
    int target;
    long written;

    @SuppressWarnings("NullAway.Init") // Set whenever it is queued.
    Completion completion;
  }

  private final SocketBuffer outgoing;
  private final ArrayIo arrays;

  /** At most one for each open transfer. */
  private final ArrayDeque<Write> queue = new ArrayDeque<>(2);

  private final ArrayDeque<Write> spares = new ArrayDeque<>(2);

  /** What the current piece has left to write, beyond what is in the buffer. */
  private int pieceLeft;

  RendezvousWrites(SocketBuffer outgoing, ArrayIo arrays) {
    this.arrays = arrays;
    this.outgoing = outgoing;
  }

  void add(int target, Region source, Completion completion) {
    Write write = spares.isEmpty() ? new Write() : spares.removeLast();
    write.source.set(source);
    write.array = arrays.segmentOf(source);
    write.target = target;
    write.written = 0;
    write.completion = completion;
    queue.add(write);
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
    Write write = queue.element();
    if (pieceLeft == 0 && outgoing.isEmpty() && write.written < write.source.size()) {
      startPiece(write);
    }
    int before = outgoing.size() + pieceLeft;
    long address = write.source.address();
    if (address == 0 && write.array == null && pieceLeft > 0) {
      write.source.read(write.written, outgoing.append(pieceLeft), pieceLeft);
      advance(write, pieceLeft);
    }
    if (address != 0 && pieceLeft > 0) {
      advance(write, outgoing.writeTo(channel, address + write.written, pieceLeft));
    } else if (!outgoing.isEmpty()) {
      outgoing.writeTo(channel);
    }
    if (write.array != null && pieceLeft > 0 && outgoing.isEmpty()) {
      advance(write, ArrayIo.write(channel, write.array, write.written, pieceLeft));
    }
    if (write.written == write.source.size() && outgoing.isEmpty()) {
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

  private void startPiece(Write write) {
    boolean staged = write.source.address() == 0 && write.array == null;
    int most = staged ? STAGED_PIECE_BYTES : MAX_PIECE_BYTES;
    pieceLeft = (int) Math.min(most, write.source.size() - write.written);
    TcpHeader.write(outgoing.append(TcpHeader.BYTES), TcpHeader.PIECE, write.target, pieceLeft, 0);
  }

  private void advance(Write write, int bytes) {
    write.written += bytes;
    pieceLeft -= bytes;
  }

  private void finish() {
    Write write = queue.remove();
    write.source.clear();
    write.array = null;
    if (spares.size() < MAX_SPARES) {
      spares.add(write);
    }
    write.completion.onTransferred();
  }
}
