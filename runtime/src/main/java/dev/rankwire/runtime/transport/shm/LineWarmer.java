package dev.rankwire.runtime.transport.shm;

import org.jspecify.annotations.Nullable;

/**
 * Writes to the free lines of the ring that a rank wrote last, while the rank spins. That
 * prefetches them for writing: moving a line from the reader's cache to the sender's costs about as
 * much as moving it back, so this halves what the next message pays for it.
 */
final class LineWarmer {
  private static final int MAX_BYTES_AHEAD = 128 * 1024;

  /** Few, because a frame's flag becomes visible only after these stores. */
  private static final int LINES_PER_SPIN = 8;

  private @Nullable RingWriter writer;
  private long bytesSinceSpin;
  private int wantedAhead;

  void onWritten(RingWriter by, int bytes) {
    if (writer != by) {
      writer = by;
      bytesSinceSpin = 0;
    }
    bytesSinceSpin += bytes;
  }

  /** Expects the next burst of frames to be like the last. Returns whether it had work. */
  boolean onSpin() {
    if (bytesSinceSpin > 0) {
      wantedAhead = (int) Math.min(MAX_BYTES_AHEAD, 2 * bytesSinceSpin);
      bytesSinceSpin = 0;
    }
    if (wantedAhead > 0 && writer != null && !writer.warm(wantedAhead, LINES_PER_SPIN)) {
      wantedAhead = 0;
    }
    return wantedAhead > 0;
  }
}
