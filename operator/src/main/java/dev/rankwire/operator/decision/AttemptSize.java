package dev.rankwire.operator.decision;

import dev.rankwire.crds.PodSetStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.pod.QuotaDemand;
import java.util.Optional;
import java.util.function.Function;

/** {@code spec.minPods}: how many pods a new attempt asks for. {@link Resizing} corrects that. */
final class AttemptSize {
  private AttemptSize() {}

  /** The most pods that the job may have now. */
  static int largest(Observation seen) {
    int admitted = seen.queue().admittedPods().orElse(Integer.MAX_VALUE);
    return Math.min(admitted, withinQuota(seen, 0, QuotaDemand::beyondTheLimit));
  }

  /**
   * The largest size, from {@code existing} up, for whose further pods {@code excess} finds none.
   */
  static int withinQuota(
      Observation seen, int existing, Function<QuotaDemand, Optional<QuotaDemand.Excess>> excess) {
    int fits = existing;
    int tooMany = seen.job().podCount() + 1;
    if (seen.cluster().namespace().quotas().isEmpty()) {
      return tooMany - 1;
    }
    while (tooMany - fits > 1) {
      int size = (fits + tooMany) / 2;
      if (excess
          .apply(QuotaDemand.of(seen.cluster().namespace(), seen.job().withPods(size), existing))
          .isEmpty()) {
        fits = size;
      } else {
        tooMany = size;
      }
    }
    return fits;
  }

  /**
   * As many as the nodes could hold if they were empty, unless the scheduler has just shown how
   * many they do hold.
   *
   * @param kept how many pods have their place already, whatever their nodes now allow
   */
  static int next(Observation seen, StatusDraft draft, boolean withRdma, int kept) {
    JobDescription job = seen.job();
    if (job.minPodCount() == job.podCount()) {
      return job.podCount();
    }
    int wanted = Math.max(kept, Capacity.of(seen, withRdma).fit());
    // A suspension or a new run takes the retry time away, and makes the finding stale.
    PodSetStatus last =
        draft.attempt == null || draft.retryTime == null ? null : draft.attempt.podSet();
    if (last != null && last.nextCount() != null) {
      wanted =
          last.nextCount() < last.count() ? last.nextCount() : Math.max(wanted, last.nextCount());
    }
    return Math.max(job.minPodCount(), Math.min(wanted, largest(seen)));
  }
}
