package dev.rankwire.operator.cluster;

import static java.math.BigDecimal.ZERO;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.KueueMarks;
import dev.rankwire.operator.pod.PodDemand;
import dev.rankwire.operator.pod.PodMarks;
import dev.rankwire.operator.pod.PodReading;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pod as {@link PodReading} reads it, which is all that a decision can know of it. */
@Group("")
@Version("v1")
@Kind("Pod")
@JsonDeserialize
@SuppressWarnings("serial")
public final class CachedPod extends CachedResource {
  private final String jobName;
  private final String jobUid;
  private final @Nullable String node;
  private final boolean held;
  private final boolean large;
  private List<String> gatesToRemove = List.of();
  private double cores;

  /**
   * Null if the pod cannot be read, which must hold up its own job and not the watch on all pods.
   */
  private @Nullable JobPod facts;

  private String failure = "";

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  CachedPod(Pod pod) {
    super(pod.getMetadata());
    jobName = PodMarks.label(pod, PodLabels.JOB);
    jobUid = PodMarks.label(pod, PodLabels.JOB_UID);
    node = pod.getSpec() == null ? null : pod.getSpec().getNodeName();
    held = pod.hasFinalizer(PodMarks.FINALIZER);
    // Annotations are what can grow after a pod has been made from a small template.
    large =
        pod.getMetadata().getAnnotations().values().stream().mapToInt(String::length).sum() > LARGE;
    try {
      facts = PodReading.of(pod);
      gatesToRemove = KueueMarks.gatesToRemove(pod);
      cores = PodDemand.of(pod.getSpec()).amounts().getOrDefault("cpu", ZERO).doubleValue();
    } catch (RuntimeException e) {
      failure = e.toString();
    }
  }

  String jobName() {
    return jobName;
  }

  String jobUid() {
    return jobUid;
  }

  Optional<String> node() {
    return Optional.ofNullable(node);
  }

  /** Whether it has the operator's finalizer. */
  boolean isHeld() {
    return held;
  }

  List<String> gatesToRemove() {
    return gatesToRemove;
  }

  boolean isLarge() {
    return large;
  }

  boolean isFinished() {
    return facts != null && facts.activity() == JobPod.Activity.FINISHED;
  }

  /** The CPU that its node has set aside for it. */
  double heldCores() {
    return node == null || isFinished() ? 0 : cores;
  }

  JobPod facts() {
    if (facts == null) {
      throw new IllegalStateException(
          "cannot read pod " + getMetadata().getName() + ": " + failure);
    }
    return facts;
  }
}
