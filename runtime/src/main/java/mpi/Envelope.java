package mpi;

import org.jspecify.annotations.Nullable;

/**
 * What a blocking receive or a probe has found, on its way into a {@link Status}. The status is
 * made in the program's own compiled code, where the JIT can drop it if the program ignores it.
 * Only the thread that made an envelope reuses it, so that thread may read it without the lock.
 */
final class Envelope {
  private final Thread owner = Thread.currentThread();
  private int source;
  private int tag;
  private long bytes;
  private int digest;

  static @Nullable Status statusOf(@Nullable Envelope found) {
    return found == null ? null : found.toStatus();
  }

  @SuppressWarnings("ReferenceEquality") // A subclass of Thread may have another equals.
  boolean isCallers() {
    return owner == Thread.currentThread();
  }

  Envelope set(int newSource, int newTag, long newBytes) {
    source = newSource;
    tag = newTag;
    bytes = newBytes;
    digest = 0;
    return this;
  }

  Envelope withDigest(int newDigest) {
    digest = newDigest;
    return this;
  }

  Status toStatus() {
    return new Status(source, tag, bytes).withDigest(digest);
  }
}
