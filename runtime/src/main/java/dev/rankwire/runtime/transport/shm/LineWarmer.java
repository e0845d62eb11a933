package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.NativeMemory;

/**
 * Writes to the free lines ahead of an inbox's tail while the sender has nothing else to do. That
 * prefetches them for writing: moving a line from the reader's cache to the sender's costs about as
 * much as moving it back, so this halves what the next message pays for it. Only an inbox's sole
 * sender may write lines it has not claimed.
 */
final class LineWarmer {
  private static final int MAX_LINES_AHEAD = 128 * 1024 / InboxLayout.LINE;

  /** Few, because a frame's flag becomes visible only after these stores. */
  private static final int LINES_PER_POLL = 8;

  private final long inbox;
  private int linesSinceIdle;
  private int wantedAhead;
  private int warmAhead;

  LineWarmer(long inbox) {
    this.inbox = inbox;
  }

  void onClaimed(int lines) {
    linesSinceIdle = Math.min(MAX_LINES_AHEAD, linesSinceIdle + lines);
    warmAhead = Math.max(0, warmAhead - lines);
  }

  /** Expects the next burst of frames to be like the last. */
  void onIdle() {
    if (linesSinceIdle > 0) {
      wantedAhead = Math.min(MAX_LINES_AHEAD, 2 * linesSinceIdle);
      linesSinceIdle = 0;
    }
    if (warmAhead < wantedAhead) {
      warmSome();
    }
  }

  private void warmSome() {
    int first = InboxLayout.linesOf(NativeMemory.getLong(inbox + InboxLayout.TAIL)) + warmAhead;
    // Acquire: as for a claim, the owner has finished reading whatever lies within a ring of HEAD.
    int freed = InboxLayout.linesOf(NativeMemory.getLongAcquire(inbox + InboxLayout.HEAD));
    if (first + LINES_PER_POLL - freed <= InboxLayout.DATA_LINES) {
      for (int i = 0; i < LINES_PER_POLL; i++) {
        NativeMemory.putLong(inbox + InboxLayout.dataOffset(first + i), 0);
      }
      warmAhead += LINES_PER_POLL;
    }
  }
}
