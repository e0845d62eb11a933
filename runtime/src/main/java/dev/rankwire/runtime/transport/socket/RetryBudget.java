package dev.rankwire.runtime.transport.socket;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * The time that is allowed for something that is tried again and again. One try never counts for
 * more than a share of it, since this process or the other may have been paused meanwhile. So the
 * time runs out only after several tries have really failed.
 */
final class RetryBudget {
  static final int FEWEST = 4;

  private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();

  private final long shareNanos;
  private long leftNanos;
  private long startedAt = System.nanoTime();

  RetryBudget(Duration allowed) {
    shareNanos = allowed.toNanos() / FEWEST;
    leftNanos = FEWEST * shareNanos;
  }

  /** How long one try may wait for the network. */
  int shareMillis() {
    return Math.clamp(Duration.ofNanos(shareNanos).toMillis(), 1, Integer.MAX_VALUE);
  }

  /** After a try has failed: pauses, and returns whether there is time for another. */
  boolean awaitNext() {
    LockSupport.parkNanos(PAUSE_NANOS);
    long now = System.nanoTime();
    leftNanos -= Math.min(now - startedAt, shareNanos);
    startedAt = now;
    return leftNanos > 0;
  }
}
