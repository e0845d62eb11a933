package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.NativeMemory;
import java.util.BitSet;

/**
 * Finds the cells of an inbox that a sender claimed and then died without publishing. Such a cell
 * would block all later frames. Before a sender claims a cell, it records that cell as its intent.
 * So if a claimed cell is unpublished and is no living sender's intent, its sender is dead.
 */
final class AbandonedCells {
  private final long inbox;
  private final int senders;
  private final BitSet dead = new BitSet();

  /** The tail at the latest death. No dead sender has claimed a cell from here on. */
  private int suspectUntil;

  private boolean suspicious;

  AbandonedCells(long inbox, int senders) {
    this.inbox = inbox;
    this.senders = senders;
  }

  void onDeath(int sender) {
    dead.set(sender);
    suspectUntil = InboxLayout.cellsOf(NativeMemory.getLongAcquire(inbox + InboxLayout.TAIL));
    suspicious = true;
  }

  void onArrival(int sender) {
    NativeMemory.putLongRelease(inbox + InboxLayout.intentOffset(sender), 0);
    dead.clear(sender);
  }

  /** Whether the cell that the owner waits for will never be published. */
  boolean includes(int cell) {
    if (!suspicious) {
      return false;
    }
    suspicious = suspectUntil - cell > 0;
    if (!suspicious) {
      return false;
    }
    for (int sender = 0; sender < senders; sender++) {
      if (!dead.get(sender)
          && NativeMemory.getLongAcquire(inbox + InboxLayout.intentOffset(sender))
              == InboxLayout.intent(cell)) {
        return false;
      }
    }
    // Read last: a living sender publishes this cell before it records another intent.
    long flag = NativeMemory.getLongAcquire(inbox + InboxLayout.cellOffset(cell));
    return !InboxLayout.isFlagOf(flag, cell);
  }
}
