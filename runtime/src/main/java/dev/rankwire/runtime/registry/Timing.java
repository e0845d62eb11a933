package dev.rankwire.runtime.registry;

/** Whether any tool has a timer started. While none has, the runtime reads no clock for it. */
public final class Timing {
  private volatile int timers;
  private volatile long since;

  public boolean isWanted() {
    return timers > 0;
  }

  /** The {@link System#nanoTime} from which timing has been wanted without a break. */
  public long since() {
    return since;
  }

  public synchronized void start() {
    if (timers == 0) {
      since = System.nanoTime();
    }
    timers++;
  }

  public synchronized void stop() {
    timers--;
  }
}
