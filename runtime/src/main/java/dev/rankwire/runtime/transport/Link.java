package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.TransportCounters;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one peer. A frame is three words, which mean nothing to the transport, and a
 * payload. Frames arrive whole, once, and in the order in which they were accepted.
 */
public interface Link {
  /** Where its messages are counted. */
  default TransportCounters traffic() {
    return TransportCounters.SELF;
  }

  /** The largest payload of a frame: a constant, at least 1 KiB and a multiple of 64. */
  int maxPayload();

  /**
   * The largest message to send eagerly, before its receive is posted: at most {@link #maxPayload}.
   */
  default int eagerLimit() {
    return maxPayload();
  }

  /**
   * Accepts a frame, or refuses it because the link is full, still connecting or broken. The
   * payload may be reused once this returns. An accepted frame reaches the peer even if this rank
   * never polls again, unless {@link #isFlushed} says otherwise.
   */
  boolean trySend(long word0, long word1, long word2, Region payload, long offset, int length);

  /**
   * Says that nothing waits yet for the next frame, which has so many bytes. If that is short, the
   * link may hold it back to coalesce it with later ones, until the next poll or for a bounded
   * time.
   *
   * @return whether it does, so that a poll should be put off
   */
  default boolean expectMore(long bytes) {
    return false;
  }

  /** False while an accepted frame depends on further polls by this rank. */
  default boolean isFlushed() {
    return true;
  }

  /** A way to move long messages without frames, or null if the transport has none. */
  default @Nullable BulkTransfer bulk() {
    return null;
  }

  /** A way to reach the peer's memory while it computes, or null if the transport has none. */
  default @Nullable RemoteMemory remoteMemory() {
    return null;
  }
}
