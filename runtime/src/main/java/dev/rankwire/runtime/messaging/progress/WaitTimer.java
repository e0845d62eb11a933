package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;

/** Counts the time that a rank spends in waits, for a tool that has started that timer. */
final class WaitTimer {
  private final Registry registry;
  private long lastStepEnded = System.nanoTime();

  WaitTimer(Registry registry) {
    this.registry = registry;
  }

  /**
   * When a step of a wait starts. A spin takes hardly longer than reading the clock, so a step that
   * directly follows a timed one starts where that one ended.
   */
  long start(boolean followsLastStep) {
    return followsLastStep && lastStepEnded - registry.timing().since() > 0
        ? lastStepEnded
        : System.nanoTime();
  }

  void stop(long start) {
    lastStepEnded = System.nanoTime();
    registry.add(Counter.WAIT_NANOS, lastStepEnded - start);
  }
}
