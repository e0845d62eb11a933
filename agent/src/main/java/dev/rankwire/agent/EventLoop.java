package dev.rankwire.agent;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The one thread on which an agent's state changes. Other threads only read, write and wait. */
public final class EventLoop {
  private record Timer(long dueNanos, Runnable action) {}

  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final PriorityQueue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::dueNanos));
  private final long origin = System.nanoTime();
  private boolean stopped;

  /** From any thread. */
  public void post(Runnable event) {
    events.add(event);
  }

  /** From a reading thread, which so never has more than one event in the queue. */
  public void postAndWait(Runnable event) {
    Semaphore handled = new Semaphore(0);
    post(
        () -> {
          event.run();
          handled.release();
        });
    handled.acquireUninterruptibly();
  }

  /** From the loop's own thread. */
  public void after(Duration delay, Runnable action) {
    timers.add(new Timer(now() + delay.toNanos(), action));
  }

  /** From the loop's own thread. */
  public void stop() {
    stopped = true;
  }

  /** Makes the caller the loop's thread, until {@link #stop}. */
  public void run() throws InterruptedException {
    while (!stopped) {
      long wait = timers.isEmpty() ? Long.MAX_VALUE : timers.element().dueNanos() - now();
      Runnable event =
          wait <= 0 ? timers.remove().action() : events.poll(wait, TimeUnit.NANOSECONDS);
      if (event != null) {
        event.run();
      }
    }
  }

  private long now() {
    return System.nanoTime() - origin;
  }
}
