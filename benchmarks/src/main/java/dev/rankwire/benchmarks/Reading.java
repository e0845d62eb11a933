package dev.rankwire.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import java.lang.management.ManagementFactory;
import java.util.Locale;

/** One rank's counters at an instant. */
record Reading(
    long requests, long signalled, long copied, long remote, long allocated, long nanos) {
  static final String HEADING =
      """
      | Buffer | Bytes | Work requests | Signalled | Copies | Allocated bytes | Microseconds | MB/s |
      | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |""";

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  static Reading of(Registry registry) {
    return new Reading(
        registry.count(Counter.VERBS_WORK_REQUESTS),
        registry.count(Counter.VERBS_SIGNALLED_REQUESTS),
        registry.count(Counter.VERBS_COPIED_BYTES),
        registry.count(Counter.VERBS_READ_BYTES) + registry.count(Counter.VERBS_WRITTEN_BYTES),
        THREADS.getCurrentThreadAllocatedBytes(),
        System.nanoTime());
  }

  /** Adds what taking a reading allocates, given the one that was taken just before. */
  Reading withItsOwnCost(Reading earlier) {
    return new Reading(
        requests, signalled, copied, remote, 2 * allocated - earlier.allocated, nanos);
  }

  /**
   * The costs of one message since an earlier reading. In a round trip a rank sends one message and
   * receives one, so its own counts cover both ends of a message.
   */
  String rowSince(Reading start, String buffer, int size, int roundTrips) {
    double bytes = (double) size * roundTrips;
    // What no RDMA read or write moved came in frames, out of which messaging copies it.
    double framed = bytes - (remote - start.remote);
    double microseconds = (nanos - start.nanos) / 2e3 / roundTrips;
    return String.format(
        Locale.ROOT,
        "| %s | %d | %.2f | %.2f | %.2f | %.0f | %.2f | %.1f |",
        buffer,
        size,
        (double) (requests - start.requests) / roundTrips,
        (double) (signalled - start.signalled) / roundTrips,
        (copied - start.copied + framed) / bytes,
        (double) (allocated - start.allocated) / roundTrips,
        microseconds,
        size / microseconds);
  }
}
