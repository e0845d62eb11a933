package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.operator.report.JobMetrics;
import dev.rankwire.operator.report.NamespaceMetrics;
import dev.rankwire.pmi.server.AttemptProgress;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What Prometheus reads as a job goes through its decisions. */
class MetricsTest {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JobMetrics metrics = new JobMetrics(registry, Stream::empty);
  private final NamespaceMetrics namespaces = new NamespaceMetrics(registry);

  private void decide(World world) {
    Observation seen = world.observe();
    world.write(JobDecider.decide(seen).status());
    metrics.record(seen, world.status);
    namespaces.record("team", seen, world.status);
  }

  @Test
  void aJobThatWasNeverSeenStartingIsTimedOnce() {
    World world = World.pending("pods: 2");
    for (FakePod pod : world.pods) {
      world.now = world.now.plusSeconds(10);
      pod.place(world.now);
      pod.agentStarted = world.now.plusSeconds(4);
    }
    world.now = world.now.plusSeconds(7);
    world.progress = new AttemptProgress(2, true, List.of(), List.of(), null, BigInteger.ZERO);

    decide(world);
    decide(world);

    assertThat(registry.scrape())
        .contains(
            "rankwire_startup_seconds_count 1\n",
            "rankwire_startup_seconds_sum 7.0\n",
            "rankwire_wireup_seconds_sum 3.0\n");
  }

  @Test
  void restartsAreCountedByCauseFromZero() {
    World world = World.running("pods: 2");
    world.pods.getFirst().delete();

    decide(world);
    decide(world);

    assertThat(registry.scrape())
        .contains(
            "rankwire_restarts_total{cause=\"disruption\"} 1.0\n",
            "rankwire_restarts_total{cause=\"failure\"} 0.0\n",
            "rankwire_namespace_restarts_total{cause=\"disruption\",job_namespace=\"team\"} 1.0\n",
            "rankwire_namespace_restarts_total{cause=\"failure\",job_namespace=\"team\"} 0.0\n");
  }

  @Test
  void aWaitInAQueueIsTimedOnceWhenItEnds() {
    World world = World.pending("");
    world.pods.getFirst().obstacle = new StatusReason(Reason.Queued, "gated");
    decide(world);
    world.now = world.now.plusSeconds(90);
    decide(world);
    assertThat(registry.scrape()).contains("queue_seconds_count{job_namespace=\"team\"} 0\n");

    world.pods.getFirst().obstacle = null;
    decide(world);
    decide(world);
    assertThat(registry.scrape())
        .contains(
            "rankwire_namespace_queue_seconds_count{job_namespace=\"team\"} 1\n",
            "rankwire_namespace_queue_seconds_sum{job_namespace=\"team\"} 90.0\n");
  }

  @Test
  void aNamespacesUsageAddsUpAndItsSeriesGoAnHourAfterItsLastJob() {
    Map<String, Map<Phase, Long>> jobs =
        Map.of("a", Map.of(Phase.Running, 2L), "b", Map.of(Phase.Pending, 1L));
    namespaces.sample(jobs, Map.of("a", 8.0), World.START);
    namespaces.sample(jobs, Map.of("a", 8.0), World.START.plusSeconds(10));
    namespaces.sample(jobs, Map.of("a", 0.5), World.START.plusSeconds(12));
    assertThat(registry.scrape())
        .contains(
            "rankwire_namespace_core_seconds_total{job_namespace=\"a\"} 81.0\n",
            "rankwire_namespace_core_seconds_total{job_namespace=\"b\"} 0.0\n",
            "rankwire_namespace_jobs{job_namespace=\"a\",phase=\"Running\"} 2.0\n",
            "rankwire_namespace_jobs{job_namespace=\"b\",phase=\"Running\"} 0.0\n");

    Map<String, Map<Phase, Long>> onlyB = Map.of("b", Map.of(Phase.Pending, 1L));
    namespaces.sample(onlyB, Map.of(), World.START.plusSeconds(3600));
    assertThat(registry.scrape()).contains("{job_namespace=\"a\",phase=\"Running\"} 0.0\n");
    namespaces.sample(onlyB, Map.of(), World.START.plusSeconds(3613));
    assertThat(registry.scrape()).contains("namespace=\"b\"").doesNotContain("namespace=\"a\"");
  }
}
