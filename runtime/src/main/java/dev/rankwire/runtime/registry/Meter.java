package dev.rankwire.runtime.registry;

import java.util.function.LongSupplier;

/**
 * One tool's view of a counter. The runtime counts once, however many tools look, and each meter
 * works its own value out from that. A meter begins stopped, and any thread may use it.
 */
public interface Meter {
  /** For a counter that is not a level or state. {@code total} is its value since the start. */
  static Meter of(Registry registry, Counter counter, LongSupplier total) {
    return switch (counter.kind()) {
      case HIGHWATERMARK -> registry.highWatermarks().newMark(counter);
      case TIMER -> new DeltaMeter(total, registry.timing());
      default -> new DeltaMeter(total, null);
    };
  }

  /** Does nothing if it is started. */
  void start();

  /** Does nothing if it is stopped. */
  void stop();

  long read();

  /** Goes back to the starting value, and returns the one that it had. */
  long reset();

  void write(long value);
}
