package dev.rankwire.operator.kind;

import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code spec.ttlSecondsAfterFinished} means for a job. */
public final class TimeToLive {
  /** The labels and annotations by which Argo CD and Flux mark what they apply. */
  private static final Set<String> GITOPS_MARKS =
      Set.of(
          "argocd.argoproj.io/instance",
          "argocd.argoproj.io/tracking-id",
          "helm.toolkit.fluxcd.io/name",
          "kustomize.toolkit.fluxcd.io/name");

  private TimeToLive() {}

  /** When to delete the job. A status of an earlier spec does not count: a new run may be due. */
  public static Optional<Instant> expiry(Job job) {
    MpiJobStatus status = job.status();
    if (status == null || status.observedGeneration() != job.metadata().getGeneration()) {
      return Optional.empty();
    }
    return Optional.ofNullable(status.completionTime())
        .map(Instant::parse)
        .flatMap(finished -> job.timeToLive().map(finished::plus));
  }

  /** Present if a GitOps tool would create the job anew after its deletion. */
  public static Optional<StatusReason> warning(Job job) {
    ObjectMeta metadata = job.metadata();
    boolean managed =
        Stream.of(metadata.getLabels(), metadata.getAnnotations())
            .flatMap(marks -> marks.keySet().stream())
            .anyMatch(GITOPS_MARKS::contains);
    return job.timeToLive()
        .filter(_ -> managed)
        .map(_ -> new StatusReason(Reason.WouldRunAgain, MpiJobSpec.TTL_UNDER_GITOPS));
  }
}
