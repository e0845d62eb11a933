package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Bounds a rank's probes under way, which take locked memory and queue pairs from its links. */
final class ProbePermits {
  private static final int MAX_PERMITS = 64;

  /** Probes may take a sixteenth of the locked-memory limit, at 48 KiB for each path. */
  private static final long LOCK_LIMIT_PER_PATH = 16 * (48 << 10);

  private static final int QUEUE_PAIRS_PER_PERMIT = 1024;

  private final Executor steps;
  private final ArrayDeque<CompletableFuture<Void>> waiting = new ArrayDeque<>();
  private long free;

  ProbePermits(Rails rails, Executor steps) {
    this.steps = steps;
    long permits = rails.budget().lockLimit() / LOCK_LIMIT_PER_PATH / rails.all().size();
    for (Rail rail : rails.all()) {
      permits = Math.min(permits, rail.limits.queuePairs() / QUEUE_PAIRS_PER_PERMIT);
    }
    free = Math.clamp(permits, 1, MAX_PERMITS);
  }

  synchronized CompletableFuture<Void> acquire() {
    if (free > 0) {
      free--;
      return CompletableFuture.allOf();
    }
    waiting.add(new CompletableFuture<>());
    return waiting.getLast();
  }

  synchronized void release() {
    CompletableFuture<Void> next = waiting.poll();
    if (next == null) {
      free++;
    } else {
      steps.execute(() -> next.complete(null));
    }
  }
}
