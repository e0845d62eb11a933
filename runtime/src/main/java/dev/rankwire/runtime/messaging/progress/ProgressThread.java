package dev.rankwire.runtime.messaging.progress;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Polls while the program computes. It naps when idle, so that it needs no core of its own. */
final class ProgressThread {
  private static final long MIN_NAP_NANOS = 20_000;
  private static final long MAX_NAP_NANOS = 1_000_000;

  /** Beside shared memory, only one poll in so many looks at a quiet fabric. */
  private static final int POLLS_PER_WAKEUP = 16;

  private final Lock lock;
  private final BooleanSupplier poll;
  private volatile boolean stopped;

  ProgressThread(Lock lock, BooleanSupplier poll) {
    this.lock = lock;
    this.poll = poll;
    Thread.ofPlatform().daemon().name("rankwire-progress").start(this::run);
  }

  /** The thread polls no more once this returns. */
  void stop() {
    lock.lock();
    try {
      stopped = true;
    } finally {
      lock.unlock();
    }
  }

  private void run() {
    long nap = MIN_NAP_NANOS;
    while (!stopped) {
      if (tryPoll()) {
        nap = MIN_NAP_NANOS;
      } else {
        LockSupport.parkNanos(nap);
        nap = Math.min(MAX_NAP_NANOS, nap + nap / 4);
      }
    }
  }

  /** Never queues for the lock, which would cost its holder a system call to give back. */
  private boolean tryPoll() {
    if (!lock.tryLock()) {
      return false;
    }
    try {
      for (int polls = 0; polls < POLLS_PER_WAKEUP && !stopped; polls++) {
        if (poll.getAsBoolean()) {
          return true;
        }
      }
      return false;
    } finally {
      lock.unlock();
    }
  }
}
