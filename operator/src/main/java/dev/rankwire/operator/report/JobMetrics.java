package dev.rankwire.operator.report;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.pod.JobPod;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The operator's metrics. Only the leader has them, so a sum over the replicas is right. */
public final class JobMetrics {
  private static final List<String> TRANSPORTS = List.of("shm", "verbs", "tcp", "external");

  private final MeterRegistry registry;

  public JobMetrics(MeterRegistry registry, Supplier<Stream<Job>> jobs) {
    this.registry = registry;
    for (Phase phase : Phase.values()) {
      Gauge.builder("rankwire.jobs", () -> count(jobs.get(), status -> status.phase() == phase))
          .description("Jobs by phase")
          .tag("phase", phase.name())
          .register(registry);
    }
    for (String transport : TRANSPORTS) {
      Gauge.builder(
              "rankwire.running.jobs", () -> count(jobs.get(), status -> runsOn(status, transport)))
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
    if (after.restarts() > before.restarts()) {
      registry
          .counter(
              "rankwire.restarts",
              "cause",
              after.disruptions() > before.disruptions() ? "disruption" : "failure")
          .increment();
    }
    AttemptStatus attempt = before.attempt();
    if (after.phase() == Phase.Running && before.phase() == Phase.Starting && attempt != null) {
      time(
          "rankwire.startup",
          "From all pods placed until all ranks started",
          Instant.parse(attempt.since()),
          seen.now());
      seen.pods().stream()
          .map(JobPod::agentStarted)
          .filter(Objects::nonNull)
          .max(Comparator.naturalOrder())
          .ifPresent(
              last ->
                  time(
                      "rankwire.wireup",
                      "From the last agent's start until all ranks started",
                      last,
                      seen.now()));
    }
  }

  private void time(String name, String description, Instant from, Instant until) {
    Duration[] buckets =
        IntStream.of(1, 2, 5, 10, 30, 60, 300, 1800)
            .mapToObj(Duration::ofSeconds)
            .toArray(Duration[]::new);
    Timer.builder(name)
        .description(description)
        .serviceLevelObjectives(buckets)
        .register(registry)
        .record(Duration.between(from, until));
  }

  private static boolean runsOn(MpiJobStatus status, String transport) {
    return status.phase() == Phase.Running
        && status.transports() != null
        && status.transports().contains(transport);
  }

  private static long count(Stream<Job> jobs, Predicate<MpiJobStatus> test) {
    return jobs.map(Job::status).filter(status -> status != null && test.test(status)).count();
  }
}
