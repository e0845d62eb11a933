package dev.rankwire.runtime.transport;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sends what a link has held back, if the rank has left MPI. It runs a task once a period, for as
 * long as it is asked to now and then. Waking a thread costs more than holding a whole burst saves,
 * so it keeps ticking between bursts, and sleeps only after a long pause.
 */
public final class FlushTimer implements AutoCloseable {
  private static final int TICKS_BEFORE_SLEEP = 64;

  private final String threadName;
  private final long periodNanos;
  private final Runnable task;
  private @Nullable Thread thread;
  private volatile boolean wanted;
  private volatile boolean asleep;
  private volatile boolean closed;

  public FlushTimer(String threadName, long periodNanos, Runnable task) {
    this.threadName = threadName;
    this.periodNanos = periodNanos;
    this.task = task;
  }

  /** The task will run within a period. For the thread that polls. */
  public void keepRunning() {
    if (wanted) {
      return;
    }
    wanted = true;
    if (thread == null) {
      thread = Thread.ofPlatform().daemon().name(threadName).start(this::run);
    } else if (asleep) {
      LockSupport.unpark(thread);
    }
  }

  /** The task may still run once. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    while (!closed) {
      for (int idle = 0; idle < TICKS_BEFORE_SLEEP && !closed; idle++) {
        LockSupport.parkNanos(periodNanos);
        if (wanted) {
          wanted = false;
          idle = 0;
          task.run();
        }
      }
      asleep = true;
      while (!wanted && !closed) {
        LockSupport.park();
      }
      asleep = false;
    }
  }
}
