package dev.rankwire.runtime.transport.shm;

import static dev.rankwire.runtime.transport.shm.InboxLayout.CELL_COUNT;
import static dev.rankwire.runtime.transport.shm.InboxLayout.DATA_LINES;

import dev.rankwire.os.Futex;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import org.jspecify.annotations.Nullable;

/** The sending end of a peer's inbox. */
final class InboxWriter implements InboxLink {
  private final long inbox;
  private final int sender;
  private final long intent;

  /** Present in a pod of two, where no other sender races and a claim needs no atomic. */
  private final @Nullable LineWarmer warmer;

  private final BulkTransfer bulk;

  InboxWriter(long inbox, int sender, boolean soleSender, BulkTransfer bulk) {
    this.bulk = bulk;
    this.inbox = inbox;
    this.sender = sender;
    this.intent = inbox + InboxLayout.intentOffset(sender);
    this.warmer = soleSender ? new LineWarmer(inbox) : null;
  }

  @Override
  public BulkTransfer bulk() {
    return bulk;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    int lines = InboxLayout.linesFor(length);
    long tail;
    int cell;
    int firstLine;
    do {
      tail = NativeMemory.getLongAcquire(inbox + InboxLayout.TAIL);
      cell = InboxLayout.cellsOf(tail);
      firstLine = InboxLayout.place(InboxLayout.linesOf(tail), lines);
      // Acquire: the owner's reads of the freed space come before the writes below.
      long head = NativeMemory.getLongAcquire(inbox + InboxLayout.HEAD);
      if (cell - InboxLayout.cellsOf(head) >= CELL_COUNT
          || firstLine + lines - InboxLayout.linesOf(head) > DATA_LINES) {
        return false;
      }
    } while (!claim(tail, InboxLayout.position(cell + 1, firstLine + lines)));

    long at = inbox + InboxLayout.cellOffset(cell);
    if (length > 0) {
      long to =
          lines == 0 ? at + InboxLayout.INLINE_PAYLOAD : inbox + InboxLayout.dataOffset(firstLine);
      payload.read(offset, to, length);
    }
    if (lines > 0) {
      NativeMemory.putInt(at + InboxLayout.INLINE_PAYLOAD, firstLine);
    }
    NativeMemory.putLong(at + InboxLayout.WORD_0, word0);
    NativeMemory.putLong(at + InboxLayout.WORD_1, word1);
    NativeMemory.putLong(at + InboxLayout.WORD_2, word2);
    // Release: whoever sees the flag sees the words and the payload.
    NativeMemory.putLongRelease(at, InboxLayout.flag(cell, sender, length));

    // No full fence here, so an owner that is just falling asleep can be missed. Its sleep is
    // bounded, and that rare delay is cheaper than a fence in every send.
    if (NativeMemory.getIntAcquire(inbox + InboxLayout.SLEEPING) != 0) {
      wakeOwner();
    }
    return true;
  }

  /** Uses a poll that found nothing to prepare for the next frames. */
  void onIdle() {
    if (warmer != null) {
      warmer.onIdle();
    }
  }

  private boolean claim(long tail, long newTail) {
    if (warmer != null) {
      warmer.onClaimed(InboxLayout.linesOf(newTail) - InboxLayout.linesOf(tail));
      NativeMemory.putLong(inbox + InboxLayout.TAIL, newTail);
      return true;
    }
    // Release: AbandonedCells, seeing this, also sees the flag of the cell before.
    NativeMemory.putLongRelease(intent, InboxLayout.intent(InboxLayout.cellsOf(tail)));
    if (NativeMemory.compareAndSetLong(inbox + InboxLayout.TAIL, tail, newTail)) {
      return true;
    }
    NativeMemory.putLongRelease(intent, 0);
    return false;
  }

  private void wakeOwner() {
    NativeMemory.putIntVolatile(inbox + InboxLayout.SLEEPING, 0);
    Futex.wake(inbox + InboxLayout.SLEEPING);
  }
}
