package dev.rankwire.runtime.transport.socket;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * A time-out for an operation that is retried. One try uses up at most a quarter of it, however
 * long it took, because this process or its peer may have been paused meanwhile. So the time-out
 * expires only after several tries have really failed.
 */
final class RetryBudget {
  static final int MIN_TRIES = 4;

  private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();

  private final long nanosPerTry;
  private long leftNanos;
  private long startedAt = System.nanoTime();

  RetryBudget(Duration timeout) {
    nanosPerTry = timeout.toNanos() / MIN_TRIES;
    leftNanos = MIN_TRIES * nanosPerTry;
  }

  /** How long one try may wait for the network. */
  int millisPerTry() {
    return Math.clamp(Duration.ofNanos(nanosPerTry).toMillis(), 1, Integer.MAX_VALUE);
  }

  /** After a try has failed: pauses, and returns whether there is time for another. */
  boolean awaitNext() {
    LockSupport.parkNanos(PAUSE_NANOS);
    long now = System.nanoTime();
    leftNanos -= Math.min(now - startedAt, nanosPerTry);
    startedAt = now;
    return leftNanos > 0;
  }
}
