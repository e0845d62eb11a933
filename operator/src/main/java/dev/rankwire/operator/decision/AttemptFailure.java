package dev.rankwire.operator.decision;

import dev.rankwire.crds.FailureStatus;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import org.jspecify.annotations.Nullable;

/**
 * What ended an attempt early.
 *
 * @param disruption true if the cluster did it, false if the program did
 */
record AttemptFailure(boolean disruption, FailureStatus failure) {

  static AttemptFailure ofJob(boolean disruption, StatusReason remark) {
    return new AttemptFailure(
        disruption,
        new FailureStatus(
            remark.reason(), StatusDraft.shorten(remark.message()), null, null, null, null, null));
  }

  /** The remark's message follows the pod's name. */
  static AttemptFailure ofPod(boolean disruption, JobPod pod, StatusReason remark) {
    return at(
        disruption,
        pod,
        new StatusReason(remark.reason(), pod.title() + " " + remark.message()),
        null,
        null,
        "");
  }

  static AttemptFailure at(
      boolean disruption,
      JobPod pod,
      StatusReason remark,
      @Nullable Integer rank,
      @Nullable Integer exitCode,
      String output) {
    String node = pod.placement() == null ? null : pod.placement().node();
    return new AttemptFailure(
        disruption,
        new FailureStatus(
            remark.reason(),
            StatusDraft.shorten(remark.message()),
            rank,
            pod.name(),
            node,
            exitCode,
            output.isEmpty() ? null : output));
  }
}
