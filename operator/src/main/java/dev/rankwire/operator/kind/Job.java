package dev.rankwire.operator.kind;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.decision.Observation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One version of a job's resource, of whatever kind. */
public interface Job {
  HasMetadata resource();

  /** What the operator last decided, or null if nothing yet. */
  @Nullable MpiJobStatus status();

  /**
   * What to run.
   *
   * @throws InvalidJobException if the spec cannot be run
   */
  JobDescription describe();

  /** All but the pods, which is enough to report on a job that {@link #describe} refuses. */
  JobDescription withoutRoles();

  /** A copy of the resource that holds {@code next}, or empty if that would change nothing. */
  Optional<HasMetadata> withStatus(MpiJobStatus next, Observation seen);

  /** How long the resource stays once the job has finished, or empty for ever. */
  default Optional<Duration> timeToLive() {
    return Optional.empty();
  }

  default ObjectMeta metadata() {
    return resource().getMetadata();
  }

  /** The latest attempt, if there has been one. */
  default @Nullable AttemptStatus attempt() {
    MpiJobStatus status = status();
    return status == null ? null : status.attempt();
  }
}
