package dev.rankwire.runtime.transport.verbs.eager;

import java.util.Arrays;

/** Frames that need no credit and wait for room, oldest first. It allocates only to grow. */
final class ControlFrames {
  /** The kind, and the three words. */
  private static final int LONGS = 4;

  private long[] frames = {};
  private int end;

  boolean isEmpty() {
    return end == 0;
  }

  void add(int kind, long word0, long word1, long word2) {
    if (end == frames.length) {
      frames = Arrays.copyOf(frames, 2 * end + LONGS);
    }
    frames[end++] = kind;
    frames[end++] = word0;
    frames[end++] = word1;
    frames[end++] = word2;
  }

  int firstKind() {
    return (int) frames[0];
  }

  long firstWord(int index) {
    return frames[1 + index];
  }

  void removeFirst() {
    end -= LONGS;
    System.arraycopy(frames, LONGS, frames, 0, end);
  }
}
