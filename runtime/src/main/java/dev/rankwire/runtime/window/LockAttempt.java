package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.time.Duration;

/**
 * A wait for the passive-target lock on one segment. A shared lock lets a waiting exclusive one go
 * first, but only for a while: the present holders may be waiting for this very rank.
 */
final class LockAttempt {
  private static final long WRITER_PREFERENCE_NANOS = Duration.ofMillis(10).toNanos();

  private final ControlBlock control;
  private final boolean exclusive;
  private final long startedAt = System.nanoTime();

  LockAttempt(ControlBlock control, boolean exclusive) {
    this.control = control;
    this.exclusive = exclusive;
  }

  static boolean succeedsAtOnce(ControlBlock control, boolean exclusive) {
    return exclusive ? control.tryLockExclusive() : control.tryLockShared(false);
  }

  boolean succeeds() {
    return exclusive ? control.tryLockExclusive() : control.tryLockShared(isOverdue());
  }

  boolean isOverdue() {
    return System.nanoTime() - startedAt > WRITER_PREFERENCE_NANOS;
  }

  static MpiFailure holderMayHaveFailed(int member) {
    return new MpiFailure(
        ErrorClass.PROC_FAILED,
        "rank %d's window stays locked, and a rank that may hold the lock has failed"
            .formatted(member));
  }
}
