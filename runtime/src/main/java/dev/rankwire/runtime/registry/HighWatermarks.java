package dev.rankwire.runtime.registry;

import java.util.HashSet;
import java.util.Set;

/**
 * Gives any number of tools a high-water mark each, while the rank keeps just one: the highest
 * level since any tool last read one. Each read passes that on to all started marks, and resets it.
 */
public final class HighWatermarks {
  /** The highest level while it was started. It begins stopped, at the level of the moment. */
  private final class Mark implements Meter {
    private final Counter peak;
    private long highest;

    private Mark(Counter peak) {
      this.peak = peak;
      highest = level(peak);
    }

    @Override
    public void start() {
      synchronized (HighWatermarks.this) {
        collect(peak);
        started.add(this);
      }
    }

    @Override
    public void stop() {
      synchronized (HighWatermarks.this) {
        collect(peak);
        started.remove(this);
      }
    }

    @Override
    public long read() {
      synchronized (HighWatermarks.this) {
        collect(peak);
        return highest;
      }
    }

    @Override
    public long reset() {
      synchronized (HighWatermarks.this) {
        long before = read();
        highest = level(peak);
        return before;
      }
    }

    @Override
    public void write(long value) {
      synchronized (HighWatermarks.this) {
        collect(peak);
        highest = value;
      }
    }
  }

  private final Registry registry;
  private final CounterValues counters;
  private final Set<Mark> started = new HashSet<>();

  HighWatermarks(Registry registry, CounterValues tally) {
    this.registry = registry;
    this.counters = tally;
  }

  Meter newMark(Counter peak) {
    return new Mark(peak);
  }

  private void collect(Counter peak) {
    long level = level(peak);
    long highest = Math.max(counters.exchange(peak, level), level);
    for (Mark mark : started) {
      if (mark.peak == peak) {
        mark.highest = Math.max(mark.highest, highest);
      }
    }
  }

  private long level(Counter peak) {
    return registry.count(peak.parts().getFirst());
  }
}
