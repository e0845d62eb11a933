package dev.rankwire.runtime.transport.socket;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on at most so many threads, and starts one only while all the others are busy. (A
 * {@code ThreadPoolExecutor} with a queue starts one for each task until it has them all.) The
 * threads are not virtual, because the program's own virtual threads may occupy every carrier.
 */
public final class ReusedThreads implements Executor, AutoCloseable {
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final String name;
  private final int most;
  private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
  private int threads;
  private int idle;
  private boolean closed;

  public ReusedThreads(String name, int most) {
    this.name = name;
    this.most = most;
  }

  @Override
  public synchronized void execute(Runnable task) {
    tasks.add(task);
    if (tasks.size() > idle && threads < most) {
      Thread.ofPlatform().daemon().name(name).start(this::work);
      threads++;
      idle++;
    }
    notify();
  }

  /** Ends the idle threads. Tasks still run, on threads that end as soon as none is left. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void work() {
    for (Runnable task = next(); task != null; task = next()) {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        Thread.currentThread()
            .getUncaughtExceptionHandler()
            .uncaughtException(Thread.currentThread(), e);
      }
      synchronized (this) {
        idle++;
      }
    }
  }

  private synchronized @Nullable Runnable next() {
    long deadline = System.nanoTime() + IDLE_NANOS;
    try {
      while (tasks.isEmpty() && !closed && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      // Nothing of the runtime interrupts it. It ends early, unless there is a task.
    }
    idle--;
    threads -= tasks.isEmpty() ? 1 : 0;
    return tasks.poll();
  }
}
