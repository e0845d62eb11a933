package dev.rankwire.runtime.checkpoint;

/** Walks the bytes that a saved block and a buffer have in common, in the order of the file. */
final class BlockRuns {
  /** Copies one run. */
  interface Copy {
    void run(long bufferOffset, long address, long bytes);
  }

  private final Box saved;
  private final Box buffer;
  private final Box common;
  private final long bytes;
  private final long runBytes;
  private long done;

  BlockRuns(Box saved, RegisteredBuffer registered) {
    this.saved = saved;
    buffer = registered.withHalo();
    common = saved.intersection(registered.block());
    bytes = common.bytes();
    runBytes = Math.min(saved.runBytesOf(common), buffer.runBytesOf(common));
  }

  boolean hasNext() {
    return done < bytes;
  }

  /** The offset of the next byte in the saved block. */
  long next() {
    return saved.offsetOf(common, done);
  }

  /** How far the saved block goes from {@link #next} to the end of the last run. */
  long span() {
    return saved.offsetOf(common, bytes - 1) + 1 - next();
  }

  /** Copies what lies in {@code length} bytes of the saved block, which start at {@link #next}. */
  void copy(long address, long length, Copy copy) {
    long first = next();
    for (long at = 0; at < length; at = hasNext() ? next() - first : length) {
      long run = Math.min(runBytes - done % runBytes, length - at);
      copy.run(buffer.offsetOf(common, done), address + at, run);
      done += run;
    }
  }
}
