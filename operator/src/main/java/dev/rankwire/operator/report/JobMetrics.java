package dev.rankwire.operator.report;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.pmi.protocol.Reports;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operator's metrics. Only the leader has them, so a sum over the replicas is right. */
public final class JobMetrics {
  private static final List<String> TRANSPORTS =
      List.of("shm", "verbs", "tcp", Reports.EXTERNAL_TRANSPORT);

  private final Counter failures;
  private final Counter disruptions;
  private final Timer startUp;
  private final Timer wireUp;

  /** All exist from the start, since Prometheus cannot see the step from no series to 1. */
  public JobMetrics(MeterRegistry registry, Supplier<Stream<MpiJobStatus>> statuses) {
    failures = registry.counter("rankwire.restarts", "cause", "failure");
    disruptions = registry.counter("rankwire.restarts", "cause", "disruption");
    startUp = timer(registry, "rankwire.startup", "From all pods placed until all ranks started");
    wireUp =
        timer(registry, "rankwire.wireup", "From the last agent's start until all ranks started");
    for (Phase phase : Phase.values()) {
      Gauge.builder("rankwire.jobs", () -> count(statuses.get(), status -> status.phase() == phase))
          .description("Jobs by phase")
          .tag("phase", phase.name())
          .register(registry);
    }
    for (String transport : TRANSPORTS) {
      Gauge.builder(
              "rankwire.running.jobs",
              () -> count(statuses.get(), status -> runsOn(status, transport)))
          .description("Running jobs by the transports that their ranks use")
          .tag("transport", transport)
          .register(registry);
    }
  }

  /** Counts the change from the snapshot's status to {@code after}, which has been written. */
  public void record(Observation seen, MpiJobStatus after) {
    MpiJobStatus before = seen.status();
    if (before == null) {
      return;
    }
    countRestart(before, after, failures, disruptions);
    // Pods that a restart in place has kept were placed and started long ago.
    boolean newPods = after.attempt() != null && !after.attempt().restartedInPlace();
    // A quick job may never be seen in the phase Starting.
    if (newPods && after.phase() == Phase.Running && before.phase() != Phase.Running) {
      recordSinceLast(
          startUp, seen, pod -> pod.placement() == null ? null : pod.placement().since());
      recordSinceLast(wireUp, seen, JobPod::agentStarted);
    }
  }

  static void countRestart(
      MpiJobStatus before, MpiJobStatus after, Counter failures, Counter disruptions) {
    if (after.restarts() > before.restarts()) {
      (after.disruptions() > before.disruptions() ? disruptions : failures).increment();
    }
  }

  /** A pod whose status does not have the time yet has only just got there. */
  private static void recordSinceLast(
      Timer timer, Observation seen, Function<JobPod, @Nullable Instant> time) {
    seen.pods().stream()
        .filter(pod -> pod.activity() == JobPod.Activity.ACTIVE)
        .map(pod -> Objects.requireNonNullElse(time.apply(pod), seen.now()))
        .max(Comparator.naturalOrder())
        .ifPresent(last -> timer.record(Duration.between(last, seen.now())));
  }

  private static Timer timer(MeterRegistry registry, String name, String description) {
    Duration[] buckets =
        IntStream.of(1, 2, 5, 10, 30, 60, 300, 1800)
            .mapToObj(Duration::ofSeconds)
            .toArray(Duration[]::new);
    return Timer.builder(name)
        .description(description)
        .serviceLevelObjectives(buckets)
        .register(registry);
  }

  private static boolean runsOn(MpiJobStatus status, String transport) {
    return status.phase() == Phase.Running
        && status.transports() != null
        && status.transports().contains(transport);
  }

  private static long count(Stream<MpiJobStatus> statuses, Predicate<MpiJobStatus> test) {
    return statuses.filter(test).count();
  }
}
