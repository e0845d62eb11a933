package dev.rankwire.operator.decision;

import dev.rankwire.crds.FailureStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import org.jspecify.annotations.Nullable;

/**
 * What ended an attempt early.
 *
 * @param disruption true if the cluster did it, false if the program did
 */
record AttemptFailure(boolean disruption, FailureStatus failure) {

  static AttemptFailure ofJob(boolean disruption, StatusReason statusReason) {
    return new AttemptFailure(
        disruption,
        new FailureStatus(
            statusReason.reason().name(),
            StatusDraft.shorten(statusReason.message()),
            null,
            null,
            null,
            null,
            null));
  }

  /** The reason's message follows the pod's name. */
  static AttemptFailure ofPod(boolean disruption, JobPod pod, StatusReason statusReason) {
    return at(
        disruption,
        pod,
        new StatusReason(statusReason.reason(), pod.title() + " " + statusReason.message()),
        null,
        null,
        "");
  }

  static AttemptFailure at(
      boolean disruption,
      JobPod pod,
      StatusReason statusReason,
      @Nullable Integer rank,
      @Nullable Integer exitCode,
      String output) {
    String node = pod.placement() == null ? null : pod.placement().node();
    return new AttemptFailure(
        disruption,
        new FailureStatus(
            statusReason.reason().name(),
            StatusDraft.shorten(statusReason.message()),
            rank,
            pod.name(),
            node,
            exitCode,
            output.isEmpty() ? null : output));
  }

  StatusReason cause() {
    return new StatusReason(Reason.of(failure.reason()), failure.message());
  }
}
