package dev.rankwire.runtime.transport.shm;

import static dev.rankwire.runtime.transport.shm.InboxLayout.LINE;

import dev.rankwire.os.Futex;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;

/** The sending end of this rank's ring in a peer's inbox. */
final class RingWriter implements InboxLink {
  private final long inbox;
  private final int sender;
  private final long ring;
  private final long data;
  private final int cells;
  private final int dataBytes;
  private final LineWarmer warmer;
  private final BulkTransfer bulk;

  // What has been written.
  private int cell;
  private int position;

  /** The lines from {@link #position} up to here are in this core's cache. */
  private int warmUntil;

  RingWriter(long inbox, InboxLayout layout, int sender, LineWarmer warmer, BulkTransfer bulk) {
    this.inbox = inbox;
    this.sender = sender;
    this.warmer = warmer;
    this.bulk = bulk;
    ring = inbox + layout.ringOffset(sender);
    data = ring + layout.dataOffset();
    cells = layout.cells();
    dataBytes = layout.dataBytes();
  }

  @Override
  public BulkTransfer bulk() {
    return bulk;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    long at = ring + InboxLayout.CELLS + (long) (cell & (cells - 1)) * LINE;
    long to = at + InboxLayout.INLINE_PAYLOAD;
    int end = position;
    if (length > InboxLayout.MAX_INLINE) {
      to = data + (position & (dataBytes - 1));
      end += InboxLayout.inLines(length);
    }
    // Acquire: the owner's reads of the freed space come before the writes below.
    long head = NativeMemory.getLongAcquire(ring + InboxLayout.HEAD);
    if (((cells - 1 - (cell - (int) (head >>> 32))) | (dataBytes - (end - (int) head))) < 0) {
      return false;
    }
    if (!payload.isUnchecked() && end - warmUntil > 0) {
      // Packing a datatype's many small runs would wait for the lines a few at a time.
      touchLines(warmUntil, end - warmUntil);
    }
    payload.read(offset, to, length);
    NativeMemory.putLong(at + InboxLayout.WORD_0, word0);
    NativeMemory.putLong(at + InboxLayout.WORD_1, word1);
    NativeMemory.putLong(at + InboxLayout.WORD_2, word2);
    // Release: whoever sees the flag sees the words and the payload.
    NativeMemory.putLongRelease(at, (long) ++cell << 32 | length);
    if (end != position) {
      warmer.onWritten(this, end - position);
      position = end;
      warmUntil = end + Math.max(0, warmUntil - end);
    }
    // No full fence here, so an owner that is just ceasing to poll can be missed. It looks again
    // later, and that rare delay is cheaper than a fence in every send.
    if (NativeMemory.getLongAcquire(ring + InboxLayout.POLLED) == 0) {
      ringDoorbell();
    }
    return true;
  }

  /**
   * Writes to some more of the free lines that the next {@code bytes} of payload will take, and
   * returns whether there were any.
   */
  boolean warm(int bytes, int lines) {
    int from = warmUntil;
    int freed = (int) NativeMemory.getLongAcquire(ring + InboxLayout.HEAD);
    if (from - position >= bytes || from + lines * LINE - freed > dataBytes) {
      return false;
    }
    touchLines(from, lines * LINE);
    warmUntil = from + lines * LINE;
    return true;
  }

  /** Fetches free lines for writing, all at once. */
  @CompilationRoot
  private void touchLines(int from, int bytes) {
    for (int line = from; line != from + bytes; line += LINE) {
      NativeMemory.putLong(data + (line & (dataBytes - 1)), 0);
    }
  }

  @CompilationRoot
  private void ringDoorbell() {
    long word = inbox + InboxLayout.doorbellOffset(sender);
    long bits;
    do {
      bits = NativeMemory.getLongAcquire(word);
    } while (!NativeMemory.compareAndSetLong(word, bits, bits | 1L << sender));
    NativeMemory.putIntVolatile(inbox + InboxLayout.RUNG, 1);
    if (NativeMemory.getIntAcquire(inbox + InboxLayout.SLEEPING) != 0) {
      NativeMemory.putIntVolatile(inbox + InboxLayout.SLEEPING, 0);
      Futex.wake(inbox + InboxLayout.RUNG);
    }
  }
}
