package dev.rankwire.operator.decision;

import dev.rankwire.crds.FailureStatus;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.Remark;
import org.jspecify.annotations.Nullable;

/**
 * What ended an attempt early.
 *
 * @param disruption true if the cluster did it, false if the program did
 */
record Setback(boolean disruption, FailureStatus failure) {

  static Setback ofJob(boolean disruption, Remark remark) {
    return new Setback(
        disruption,
        new FailureStatus(
            remark.reason(), StatusDraft.shorten(remark.message()), null, null, null, null, null));
  }

  /** The remark's message follows the pod's name. */
  static Setback ofPod(boolean disruption, JobPod pod, Remark remark) {
    return at(
        disruption,
        pod,
        new Remark(remark.reason(), pod.title() + " " + remark.message()),
        null,
        null,
        "");
  }

  static Setback at(
      boolean disruption,
      JobPod pod,
      Remark remark,
      @Nullable Integer rank,
      @Nullable Integer exitCode,
      String output) {
    String node = pod.placement() == null ? null : pod.placement().node();
    return new Setback(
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
