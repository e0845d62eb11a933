package dev.rankwire.agent;

import java.time.Duration;
import java.util.PriorityQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** The one thread on which an agent's state changes. Other threads only read, write and wait. */
public final class EventLoop {
  private record Timer(long dueNanos, Runnable action) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return Long.compare(dueNanos, other.dueNanos);
    }
  }

  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final PriorityQueue<Timer> timers = new PriorityQueue<>();
  private final LongSupplier clock;
  private final long origin;
  private boolean stopped;

  public EventLoop() {
    this(System::nanoTime);
  }

  /** {@code clock} counts nanoseconds. With any but the real one, use {@link #runReady}. */
  public EventLoop(LongSupplier clock) {
    this.clock = clock;
    origin = clock.getAsLong();
  }

  /** The clock that timers go by. */
  public long nanoTime() {
    return clock.getAsLong();
  }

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
    while (runReady()) {
      Runnable event = events.poll(nanosToNextTimer(), TimeUnit.NANOSECONDS);
      if (event != null) {
        event.run();
      }
    }
  }

  /** Runs events and due timers until there are none. Returns false once the loop has stopped. */
  public boolean runReady() {
    while (!stopped) {
      Runnable event = nanosToNextTimer() <= 0 ? timers.remove().action() : events.poll();
      if (event == null) {
        return true;
      }
      event.run();
    }
    return false;
  }

  private long nanosToNextTimer() {
    return timers.isEmpty() ? Long.MAX_VALUE : timers.element().dueNanos() - now();
  }

  private long now() {
    return nanoTime() - origin;
  }
}
