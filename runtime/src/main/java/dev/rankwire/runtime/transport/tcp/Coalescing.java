package dev.rankwire.runtime.transport.tcp;

/**
 * Decides which of a link's nonblocking sends wait for later ones, since a write costs far more
 * than its bytes do. It expects each burst of sends to be as long as the last, and writes the burst
 * with its last frame. So a program that repeats itself finds nothing held when it starts to
 * compute.
 */
final class Coalescing {
  /** Longer messages gain little, and their receivers could start on them meanwhile. */
  static final int MAX_FRAME_BYTES = 8 * 1024;

  static final int MAX_HELD_BYTES = 32 * 1024;

  /** So many frames go at once when a burst is longer than expected. */
  private static final int UNHELD_FRAMES = 4;

  /** From the end of one send to the start of the next. */
  private static final long MAX_GAP_NANOS = 20_000;

  /** A steady trickle of sends is no burst. */
  private static final long MAX_HOLD_NANOS = 50_000;

  private long lastNanos;
  private long heldSince;
  private long frames;
  private long expectedFrames;

  /** Notes that a frame comes after so many held bytes, and returns whether to hold it too. */
  boolean extend(long now, int heldBytes) {
    if (now - lastNanos > MAX_GAP_NANOS) {
      endBurst();
    }
    lastNanos = now;
    frames++;
    if (heldBytes == 0) {
      heldSince = now;
    }
    boolean moreExpected =
        frames <= expectedFrames ? frames < expectedFrames : frames > UNHELD_FRAMES;
    return moreExpected && heldBytes < MAX_HELD_BYTES && now - heldSince < MAX_HOLD_NANOS;
  }

  /** The frame has been written, which is no pause of the program's. */
  void onWritten(long now) {
    lastNanos = now;
  }

  void endBurst() {
    if (frames > 0) {
      expectedFrames = frames;
      frames = 0;
    }
  }
}
