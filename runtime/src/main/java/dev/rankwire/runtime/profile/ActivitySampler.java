package dev.rankwire.runtime.profile;

import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.CallSite;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Counter;
import java.util.concurrent.TimeUnit;

/**
 * Measures a rank for {@code rankwire top}, from what its calls write anyway: the state of the
 * progress lock, and the counters.
 */
final class ActivitySampler {
  private final Rank rank;
  private final Thread initializer;
  private int samples;
  private int samplesInMpi;

  ActivitySampler(Rank rank, Thread initializer) {
    this.rank = rank;
    this.initializer = initializer;
  }

  String measure(Period period) throws InterruptedException {
    long start = System.nanoTime();
    long sent = sent();
    long received = received();
    period.sample(this::sample);
    double seconds = (double) (System.nanoTime() - start) / TimeUnit.SECONDS.toNanos(1);
    return 100 * samplesInMpi / samples
        + " "
        + Math.round((sent() - sent) / seconds)
        + " "
        + Math.round((received() - received) / seconds);
  }

  /** A stack is the second choice: taking one stops its thread, and only at a safepoint. */
  private void sample() {
    Progress progress = rank.progress();
    samples++;
    if (progress.isBiased()
        ? progress.isHeldByBias()
        : CallSite.of(initializer.getStackTrace()).inMpi()) {
      samplesInMpi++;
    }
  }

  private long sent() {
    return count(Counter.EAGER_BYTES)
        + count(Counter.RENDEZVOUS_BYTES)
        + count(Counter.SEGMENT_POSTED_BYTES);
  }

  private long received() {
    return count(Counter.ARRIVED_BYTES) + count(Counter.SEGMENT_READ_BYTES);
  }

  private long count(Counter counter) {
    return rank.registry().count(counter);
  }
}
