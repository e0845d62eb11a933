package dev.rankwire.runtime.rank;

import dev.rankwire.runtime.messaging.Progress;
import java.util.concurrent.locks.LockSupport;

/** Polls while the program computes. It naps when idle, so that it needs no core of its own. */
final class ProgressThread {
  private static final long MIN_NAP_NANOS = 20_000;
  private static final long MAX_NAP_NANOS = 1_000_000;

  private final Progress progress;
  private volatile boolean stopped;

  ProgressThread(Progress progress) {
    this.progress = progress;
    Thread.ofPlatform().daemon().name("rankwire-progress").start(this::run);
  }

  /** The thread polls no more once this returns. */
  void stop() {
    progress.enter();
    try {
      stopped = true;
    } finally {
      progress.exit();
    }
  }

  private void run() {
    long nap = MIN_NAP_NANOS;
    while (!stopped) {
      if (pollOnce()) {
        nap = MIN_NAP_NANOS;
      } else {
        LockSupport.parkNanos(nap);
        nap = Math.min(MAX_NAP_NANOS, nap + nap / 4);
      }
    }
  }

  private boolean pollOnce() {
    progress.enter();
    try {
      return !stopped && progress.poll();
    } finally {
      progress.exit();
    }
  }
}
