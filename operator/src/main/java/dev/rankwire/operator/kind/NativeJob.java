package dev.rankwire.operator.kind;

import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.decision.Observation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An MPIJob of {@code rankwire.dev}, whose status is the decision's own. */
public record NativeJob(MpiJob resource) implements Job {
  @Override
  public @Nullable MpiJobStatus status() {
    return resource.getStatus();
  }

  @Override
  public JobDescription describe() {
    return JobDescription.of(resource);
  }

  @Override
  public JobDescription withoutRoles() {
    return JobDescription.withoutRoles(resource);
  }

  @Override
  public Optional<Duration> timeToLive() {
    return Optional.ofNullable(resource.getSpec().ttlSecondsAfterFinished())
        .map(Duration::ofSeconds);
  }

  @Override
  public Optional<HasMetadata> withStatus(MpiJobStatus next, Observation seen) {
    if (next.equals(status())) {
      return Optional.empty();
    }
    MpiJob update = new MpiJob();
    update.setMetadata(resource.getMetadata());
    update.setSpec(resource.getSpec());
    update.setStatus(next);
    return Optional.of(update);
  }
}
