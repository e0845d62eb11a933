package dev.rankwire.operator.decision;

import dev.rankwire.crds.PodSetStatus;
import dev.rankwire.crds.job.JobDescription;

/** {@code spec.minPods}: how many pods a new attempt asks for. {@link Resizing} corrects that. */
final class AttemptSize {
  private AttemptSize() {}

  /** The most pods that the job may have now. */
  static int largest(Observation seen) {
    return seen.job().podCount();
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
