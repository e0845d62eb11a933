package dev.rankwire.runtime.transport.verbs.eager;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.verbs.rail.Rail;

/** How an established link carries frames, and so eager messages. */
public sealed interface EagerChannel extends AutoCloseable
    permits ReliableChannel, DatagramChannel {
  boolean trySend(long word0, long word1, long word2, Region payload, long offset, int length);

  /** See {@code Link.expectMore}. */
  default boolean expectMore() {
    return false;
  }

  boolean isFlushed();

  /** Does the work that no completion triggers, and returns whether there was any. */
  boolean progress();

  /** Whether {@link #progress} can be left out until the link is next activated. */
  boolean isIdle();

  boolean uses(Rail rail);

  /** Before closing: whether the device has delivered all that it can. Call until it has. */
  boolean drain();

  /** Stops the device's work. Frames that have arrived are still delivered. */
  void halt();

  /** After {@link #halt}: whether closing could lose a buffer of a shared receive queue. */
  default boolean mayHoldSharedReceive() {
    return false;
  }

  /** Delivers the frames that have arrived without a completion, in the fast-path ring. */
  void deliverRemaining();

  @Override
  void close();
}
