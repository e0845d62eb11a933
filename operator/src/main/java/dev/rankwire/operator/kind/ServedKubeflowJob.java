package dev.rankwire.operator.kind;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.kubeflow.GangScheduler;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.KubeflowStatus;
import dev.rankwire.crds.kubeflow.KubeflowTranslation;
import dev.rankwire.crds.kubeflow.StoredStatus;
import dev.rankwire.operator.decision.Observation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An MPIJob of {@code kubeflow.org} that is Rankwire's to run. */
public record ServedKubeflowJob(
    KubeflowJob resource, @Nullable MpiJobStatus status, @Nullable GangScheduler gang)
    implements Job {

  /** Empty if the job is another controller's, or if another has started or finished it. */
  public static Optional<Job> of(KubeflowJob resource, @Nullable GangScheduler gang) {
    MpiJobStatus stored = StoredStatus.in(reported(resource));
    return resource.managedElsewhere() || ranElsewhere(reported(resource), stored)
        ? Optional.empty()
        : Optional.of(new ServedKubeflowJob(resource, stored, gang));
  }

  /** Whether Kubeflow's operator was running this job, which so has nobody to finish it. */
  public static boolean isStranded(KubeflowJob resource) {
    KubeflowStatus reported = reported(resource);
    return !resource.managedElsewhere()
        && reported.completionTime() == null
        && ranElsewhere(reported, StoredStatus.in(reported));
  }

  /** Such a job must not be run a second time. One that is merely suspended can be taken over. */
  private static boolean ranElsewhere(KubeflowStatus reported, @Nullable MpiJobStatus stored) {
    Phase own = stored == null ? null : stored.phase();
    boolean startedUnseen =
        (stored == null || own == Phase.Suspended)
            && reported.startTime() != null
            && !reported.holds(Phase.Suspended.name());
    return startedUnseen
        || Stream.of(Phase.Running, Phase.Succeeded, Phase.Failed)
            .anyMatch(phase -> phase != own && reported.holds(phase.name()));
  }

  private static KubeflowStatus reported(KubeflowJob resource) {
    return requireNonNullElse(resource.getStatus(), KubeflowStatus.NONE);
  }

  @Override
  public JobDescription describe() {
    // A job that never had an attempt, because its spec was refused, runs once that is mended.
    boolean finished = status != null && status.completionTime() != null;
    return KubeflowTranslation.of(
        resource, gang, Optional.ofNullable(finished && attempt() != null ? runId() : null));
  }

  @Override
  public JobDescription withoutRoles() {
    return KubeflowTranslation.withoutRoles(resource, gang, attempt() == null ? null : runId());
  }

  private @Nullable String runId() {
    return status == null ? null : status.runId();
  }

  @Override
  public Optional<HasMetadata> withStatus(MpiJobStatus next, Observation seen) {
    KubeflowStatus report = KubeflowReport.of(reported(resource), next, seen);
    if (report.equals(resource.getStatus())) {
      return Optional.empty();
    }
    KubeflowJob update = new KubeflowJob();
    update.setMetadata(resource.getMetadata());
    update.setSpec(resource.getSpec());
    update.setStatus(report);
    return Optional.of(update);
  }
}
