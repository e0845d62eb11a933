package dev.rankwire.crds.job;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.FailurePolicySpec;
import dev.rankwire.crds.MpiJobSpec;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When a job runs, restarts and ends. A null duration means no limit.
 *
 * @param minPods null unless an attempt may have fewer pods than the roles add up to
 */
public record Lifecycle(
    boolean suspend,
    @Nullable String runId,
    int backoffLimit,
    int maxDisruptions,
    List<FailurePolicySpec.Rule> rules,
    boolean survivesRanks,
    Duration startupTimeout,
    @Nullable Duration activeDeadline,
    @Nullable Duration podRetention,
    @Nullable Duration assumeStoppedAfter,
    boolean restartsInPlace,
    @Nullable Integer minPods) {

  static Lifecycle of(MpiJobSpec spec) {
    FailurePolicySpec policy =
        requireNonNullElse(
            spec.failurePolicy(), new FailurePolicySpec(null, null, null, null, null));
    IntOrString runId = spec.runId();
    return new Lifecycle(
        requireNonNullElse(spec.suspend(), false),
        runId == null ? null : String.valueOf(runId.getValue()),
        requireNonNullElse(spec.backoffLimit(), 0),
        requireNonNullElse(policy.maxDisruptions(), FailurePolicySpec.DEFAULT_MAX_DISRUPTIONS),
        requireNonNullElse(policy.rules(), List.of()),
        policy.onRankFailure() == FailurePolicySpec.OnRankFailure.Continue,
        Duration.ofSeconds(
            requireNonNullElse(spec.startupTimeoutSeconds(), MpiJobSpec.DEFAULT_STARTUP_SECONDS)),
        seconds(spec.activeDeadlineSeconds()),
        seconds(spec.podRetentionSeconds()),
        seconds(policy.assumeStoppedAfterSeconds()),
        policy.restartStrategy() == FailurePolicySpec.RestartStrategy.InPlace,
        Objects.equals(spec.minPods(), requireNonNullElse(spec.pods(), 1)) ? null : spec.minPods());
  }

  Lifecycle withDefaultPodRetention(Duration retention) {
    return new Lifecycle(
        suspend,
        runId,
        backoffLimit,
        maxDisruptions,
        rules,
        survivesRanks,
        startupTimeout,
        activeDeadline,
        requireNonNullElse(podRetention, retention),
        assumeStoppedAfter,
        restartsInPlace,
        minPods);
  }

  private static @Nullable Duration seconds(@Nullable Integer seconds) {
    return seconds == null ? null : Duration.ofSeconds(seconds);
  }
}
