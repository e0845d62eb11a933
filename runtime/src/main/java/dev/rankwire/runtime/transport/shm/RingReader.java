package dev.rankwire.runtime.transport.shm;

import static dev.rankwire.runtime.transport.shm.InboxLayout.LINE;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.TransportException;

/** The receiving end of one sender's ring. */
final class RingReader {
  /** Space is freed an eighth of a ring at a time, so the sender mostly has HEAD in its cache. */
  private static final int BATCHES = 8;

  /** Whether {@link InboxReader} has it among the rings that it polls. */
  boolean listed;

  private final int peer;
  private final long ring;
  private final long data;
  private final int cells;
  private final int dataBytes;

  /** What a cell counts for in {@link #unfreed}. */
  private final int cellWeight;

  // What has been read.
  private int cell;
  private int position;

  /** The address of the next cell. */
  private long at;

  private int unfreed;
  private int cellAtLastCheck;

  RingReader(long inbox, InboxLayout layout, int sender, int peer) {
    this.peer = peer;
    ring = inbox + layout.ringOffset(sender);
    data = ring + layout.dataOffset();
    cells = layout.cells();
    dataBytes = layout.dataBytes();
    cellWeight = dataBytes / cells;
    at = ring + InboxLayout.CELLS;
  }

  boolean hasFrame() {
    // Acquire: pairs with the sender's release of the flag.
    return (int) (NativeMemory.getLongAcquire(at) >>> 32) == cell + 1;
  }

  /** Once {@link #hasFrame}. Returns whether the payload fitted its cell. */
  boolean deliver(FrameSink sink) {
    long frame = at;
    int length = (int) NativeMemory.getLong(frame);
    long payload = frame + InboxLayout.INLINE_PAYLOAD;
    if (length > InboxLayout.MAX_INLINE) {
      payload = data + (position & (dataBytes - 1));
      position += InboxLayout.inLines(length);
    }
    if ((length | (InboxLayout.MAX_PAYLOAD - length)) < 0) {
      throw new TransportException("something other than a rank wrote to shared memory");
    }
    at = ring + InboxLayout.CELLS + (long) (++cell & (cells - 1)) * LINE;
    sink.onFrame(
        peer,
        NativeMemory.getLong(frame + InboxLayout.WORD_0),
        NativeMemory.getLong(frame + InboxLayout.WORD_1),
        NativeMemory.getLong(frame + InboxLayout.WORD_2),
        payload,
        length);
    unfreed += cellWeight + length;
    if (unfreed >= dataBytes / BATCHES) {
      unfreed = 0;
      // Release: the sink's reads are over before the sender may overwrite.
      NativeMemory.putLongRelease(
          ring + InboxLayout.HEAD, (long) cell << 32 | Integer.toUnsignedLong(position));
    }
    return length <= InboxLayout.MAX_INLINE;
  }

  /** Tells the sender whether it can leave the doorbell alone. */
  void setPolled(boolean polled) {
    if (polled != isPolled()) {
      NativeMemory.putLongRelease(ring + InboxLayout.POLLED, polled ? 1 : 0);
    }
  }

  boolean isPolled() {
    return NativeMemory.getLong(ring + InboxLayout.POLLED) != 0;
  }

  /** Whether no frame has come since the last call. */
  boolean checkIfQuiet() {
    boolean quiet = cell == cellAtLastCheck && !hasFrame();
    cellAtLastCheck = cell;
    return quiet;
  }
}
