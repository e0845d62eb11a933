package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The chart's ServiceMonitor, alert rules and dashboard, with a real Prometheus. */
@ClusterTest
record MonitoringTest(Cluster cluster, Sandbox sandbox) {
  private static final String ALL_ON =
      "monitoring.serviceMonitor.enabled=true,monitoring.alerts.enabled=true,"
          + "monitoring.dashboard.enabled=true,monitoring.labels.release=stack";

  private Map<String, JsonNode> renderedByKind() {
    String yaml =
        Cluster.command("helm")
            .with("template", "rankwire", "charts/rankwire", "-n", Replicas.SYSTEM)
            .with("--show-only", "templates/monitoring.yaml", "--set", ALL_ON)
            .run()
            .orThrow();
    return Stream.of(yaml.split("(?m)^---$", -1))
        .filter(document -> document.contains("kind:"))
        .map(document -> new KubernetesSerialization().unmarshal(document, JsonNode.class))
        .collect(Collectors.toMap(object -> object.get("kind").asText(), object -> object));
  }

  private static Path writeRules(Map<String, JsonNode> rendered, Path folder) throws IOException {
    return Files.writeString(
        folder.resolve("rules.yaml"), rendered.get("PrometheusRule").get("spec").toString());
  }

  /** Prometheus refuses connections until it has started. */
  private static void eventually(String what, ThrowingRunnable check) {
    Cluster.await(what)
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(check);
  }

  @Test
  void eachAlertFiresForItsTroubleAndForNoOther(@TempDir Path folder) throws IOException {
    Map<String, JsonNode> rendered = renderedByKind();
    writeRules(rendered, folder);
    Files.copy(
        Command.CHECKOUT.resolve("e2e/src/test/resources/monitoring/alerts-test.yaml"),
        folder.resolve("test.yaml"));

    assertThat(Command.of("promtool", "test", "rules", "test.yaml").in(folder).run().orThrow())
        .contains("SUCCESS");
    assertThat(rendered.values())
        .extracting(object -> object.at("/metadata/labels/release").asText())
        .containsExactly("stack", "stack", "stack");
    assertThat(rendered.get("ConfigMap").at("/metadata/labels/grafana_dashboard").textValue())
        .isEqualTo("1");
  }

  @Test
  void aJobShowsInTheScrapeAndInEveryPanelAndRaisesNoAlert(@TempDir Path folder)
      throws IOException {
    Map<String, JsonNode> rendered = renderedByKind();
    List<String> panels =
        new ObjectMapper()
            .readTree(rendered.get("ConfigMap").at("/data/rankwire.json").asText())
            .findValuesAsText("expr");
    String here = "job_namespace='" + sandbox.name() + "'";
    new TestJob(cluster, sandbox, "watched", "[ $RANKWIRE_ATTEMPT = 2 ] || exit 1; " + TestJob.WAIT)
        .spec("backoffLimit: 1")
        .container("resources: {requests: {cpu: 10m}}")
        .apply()
        .untilRunning(2);

    try (Prometheus prometheus =
        new Prometheus(
            cluster.client(), rendered.get("ServiceMonitor"), writeRules(rendered, folder))) {
      eventually(
          "the job's metrics",
          () -> {
            assertThat(prometheus.query("rankwire_leader")).containsExactlyInAnyOrder("0", "1");
            assertThat(prometheus.query("rankwire_namespace_jobs{" + here + ", phase='Running'}"))
                .containsExactly("1");
            assertThat(
                    prometheus.query(
                        "rankwire_namespace_restarts_total{" + here + ", cause='failure'}"))
                .containsExactly("1");
            assertThat(
                    prometheus.query(
                        "round(1000 * deriv(rankwire_namespace_core_seconds_total{%s}[1m]))"
                            .formatted(here)))
                .as("millicores")
                .containsExactly("10");
            assertThat(prometheus.rules()).hasSize(5).containsOnly("ok inactive");
          });
      assertThat(panels).isNotEmpty();
      for (String panel : panels) {
        String query =
            panel.replace("$job_namespace", sandbox.name()).replaceAll("\\$__\\w+", "1m");
        assertThat(prometheus.query(query)).as(query).isNotEmpty();
      }
    }
  }
}
