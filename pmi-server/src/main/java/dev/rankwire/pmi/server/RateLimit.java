package dev.rankwire.pmi.server;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** So many messages in a second, which begins with the first of them. Threads may share one. */
final class RateLimit {
  private final int messagesPerSecond;
  private final AtomicInteger spent = new AtomicInteger();

  RateLimit(int messagesPerSecond) {
    this.messagesPerSecond = messagesPerSecond;
  }

  void spend(ScheduledExecutorService timer) {
    if (spent.getAndIncrement() == 0) {
      var _ = timer.schedule(() -> spent.set(0), 1, TimeUnit.SECONDS);
    }
  }

  boolean isSpent() {
    return spent.get() >= messagesPerSecond;
  }
}
