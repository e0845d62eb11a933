package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.operator.report.JobMetrics;
import dev.rankwire.pmi.server.AttemptProgress;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What Prometheus reads as a job goes through its decisions. */
class MetricsTest {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JobMetrics metrics = new JobMetrics(registry, Stream::empty);

  private void decide(World world) {
    Observation seen = world.observe();
    world.write(JobDecider.decide(seen).status());
    metrics.record(seen, world.status);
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
            "rankwire_restarts_total{cause=\"failure\"} 0.0\n");
  }
}
