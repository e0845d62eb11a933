package dev.rankwire.operator.report;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.operator.decision.Observation;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What each namespace's jobs do and use. Only the leader has these metrics. */
public final class NamespaceMetrics {
  /** Prometheus gives the name {@code namespace} to that of the operator's own pod. */
  private static final String LABEL = "job_namespace";

  /** Longer than any interval between scrapes, so that a namespace's last counts are seen. */
  private static final Duration KEPT_WITHOUT_JOBS = Duration.ofHours(1);

  private static final Duration[] QUEUE_BUCKETS =
      IntStream.of(1, 10, 60, 300, 1800, 7200, 28_800, 86_400)
          .mapToObj(Duration::ofSeconds)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Map<String, Series> byNamespace = new HashMap<>();
  private @Nullable Instant lastSample;

  /** All of a namespace's start together, since Prometheus cannot see the step from none to 1. */
  private final class Series {
    final List<Meter> meters = new ArrayList<>();
    final Counter failures;
    final Counter disruptions;
    final Counter coreSeconds;
    final Timer queued;
    volatile Map<Phase, Long> jobs = Map.of();
    Instant lastUsed = Instant.MIN;

    Series(String namespace) {
      Tags tags = Tags.of(LABEL, namespace);
      failures = restarts(tags.and("cause", "failure"));
      disruptions = restarts(tags.and("cause", "disruption"));
      coreSeconds =
          Counter.builder("rankwire.namespace.core.seconds")
              .description("The CPU that pods requested, times how long they held a node")
              .tags(tags)
              .register(registry);
      queued =
          Timer.builder("rankwire.namespace.queue")
              .description("The length of each wait in a queue")
              .serviceLevelObjectives(QUEUE_BUCKETS)
              .tags(tags)
              .register(registry);
      meters.addAll(List.of(failures, disruptions, coreSeconds, queued));
      for (Phase phase : Phase.values()) {
        meters.add(
            Gauge.builder("rankwire.namespace.jobs", () -> jobs.getOrDefault(phase, 0L))
                .description("Jobs by phase")
                .tags(tags.and("phase", phase.name()))
                .register(registry));
      }
    }
  }

  public NamespaceMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  /** Counts the change from the observed status to {@code after}, which has been written. */
  public synchronized void record(String namespace, Observation seen, MpiJobStatus after) {
    Series series = use(namespace, seen.now());
    MpiJobStatus before = seen.status();
    if (before == null) {
      return;
    }
    JobMetrics.countRestart(before, after, series.failures, series.disruptions);
    if (before.queuedTime() != null && after.queuedTime() == null) {
      series.queued.record(Duration.between(Instant.parse(before.queuedTime()), seen.now()));
    }
  }

  /**
   * Takes in the present state, which counts as having lasted since the call before.
   *
   * @param jobs how many each namespace has in each phase
   * @param cores what each namespace's pods hold
   */
  public synchronized void sample(
      Map<String, Map<Phase, Long>> jobs, Map<String, Double> cores, Instant now) {
    // The clock may have been set back.
    long millis = lastSample == null ? 0 : Math.max(0, lastSample.until(now).toMillis());
    lastSample = now;
    jobs.keySet().forEach(namespace -> use(namespace, now));
    cores.forEach(
        (namespace, held) -> use(namespace, now).coreSeconds.increment(held * millis / 1e3));
    byNamespace.forEach(
        (namespace, series) -> series.jobs = jobs.getOrDefault(namespace, Map.of()));
    for (var all = byNamespace.values().iterator(); all.hasNext(); ) {
      Series series = all.next();
      if (series.lastUsed.plus(KEPT_WITHOUT_JOBS).isBefore(now)) {
        series.meters.forEach(registry::remove);
        all.remove();
      }
    }
  }

  private Series use(String namespace, Instant now) {
    Series series = byNamespace.computeIfAbsent(namespace, Series::new);
    series.lastUsed = now;
    return series;
  }

  private Counter restarts(Tags tags) {
    return Counter.builder("rankwire.namespace.restarts")
        .description("Restarts by cause")
        .tags(tags)
        .register(registry);
  }
}
