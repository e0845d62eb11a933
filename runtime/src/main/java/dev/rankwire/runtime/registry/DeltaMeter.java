package dev.rankwire.runtime.registry;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** How much a total has grown while the meter was started. */
final class DeltaMeter implements Meter {
  private final LongSupplier total;
  private final @Nullable Timing timing;
  private boolean started;
  private long value;

  /** The total that {@link #value} is up to date with, while started. */
  private long seen;

  /** {@code timing} is given for a total that grows only while it is wanted. */
  DeltaMeter(LongSupplier total, @Nullable Timing timing) {
    this.total = total;
    this.timing = timing;
  }

  @Override
  public synchronized void start() {
    if (!started) {
      started = true;
      seen = total.getAsLong();
      if (timing != null) {
        timing.start();
      }
    }
  }

  @Override
  public synchronized void stop() {
    if (started) {
      catchUp();
      started = false;
      if (timing != null) {
        timing.stop();
      }
    }
  }

  @Override
  public synchronized long read() {
    catchUp();
    return value;
  }

  @Override
  public synchronized long reset() {
    long before = read();
    value = 0;
    return before;
  }

  @Override
  public synchronized void write(long written) {
    catchUp();
    value = written;
  }

  private void catchUp() {
    if (started) {
      long now = total.getAsLong();
      value += now - seen;
      seen = now;
    }
  }
}
