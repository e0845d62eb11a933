package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.EndpointAddress;
import io.fabric8.kubernetes.api.model.EndpointPort;
import io.fabric8.kubernetes.api.model.EndpointSubset;
import io.fabric8.kubernetes.api.model.Endpoints;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.LocalPortForward;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A real Prometheus on loopback. It scrapes the pods that a ServiceMonitor selects, through
 * forwarded ports, and labels them as the Prometheus Operator would.
 */
final class Prometheus implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private final List<LocalPortForward> forwards = new ArrayList<>();
  private final String address;
  private final Process process;

  Prometheus(KubernetesClient client, JsonNode serviceMonitor, Path rules) throws IOException {
    Map<String, Object> scrape =
        Map.of(
            "job_name", "rankwire-operator",
            "metrics_path", serviceMonitor.at("/spec/endpoints/0/path").asText(),
            "static_configs", targetsOf(client, serviceMonitor));
    Path settings = rules.resolveSibling("prometheus.yaml");
    Files.writeString(
        settings,
        JSON.writeValueAsString(
            Map.of(
                "global", Map.of("scrape_interval", "2s", "evaluation_interval", "2s"),
                "rule_files", List.of(rules.toString()),
                "scrape_configs", List.of(scrape))));
    try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    process =
        new ProcessBuilder(
                "prometheus",
                "--config.file=" + settings,
                "--storage.tsdb.path=" + rules.resolveSibling("data"),
                "--web.listen-address=" + address,
                "--log.level=warn")
            .inheritIO()
            .start();
  }

  private List<Object> targetsOf(KubernetesClient client, JsonNode serviceMonitor) {
    String namespace = serviceMonitor.at("/metadata/namespace").asText();
    String portName = serviceMonitor.at("/spec/endpoints/0/port").asText();
    LabelSelector selector =
        JSON.convertValue(serviceMonitor.at("/spec/selector"), LabelSelector.class);
    // A Service's Endpoints have its labels.
    List<Endpoints> selected =
        client.endpoints().inNamespace(namespace).withLabelSelector(selector).list().getItems();
    List<Object> targets = new ArrayList<>();
    for (EndpointSubset subset :
        selected.stream().flatMap(it -> it.getSubsets().stream()).toList()) {
      EndpointPort port =
          subset.getPorts().stream()
              .filter(it -> it.getName().equals(portName))
              .findFirst()
              .orElseThrow();
      for (EndpointAddress replica : subset.getAddresses()) {
        String pod = replica.getTargetRef().getName();
        LocalPortForward forward =
            client
                .pods()
                .inNamespace(namespace)
                .withName(pod)
                .portForward(port.getPort(), LOOPBACK, 0);
        forwards.add(forward);
        targets.add(
            Map.of(
                "targets", List.of("127.0.0.1:" + forward.getLocalPort()),
                "labels", Map.of("namespace", namespace, "pod", pod)));
      }
    }
    return targets;
  }

  /** The present value of each series that the expression gives. */
  List<String> query(String expression) throws IOException {
    return get("query?query=" + URLEncoder.encode(expression, UTF_8))
        .path("result")
        .valueStream()
        .map(series -> series.at("/value/1").asText())
        .toList();
  }

  /** Each rule's health and state, such as "ok inactive". */
  List<String> rules() throws IOException {
    return get("rules")
        .at("/groups/0/rules")
        .valueStream()
        .map(rule -> rule.path("health").asText() + " " + rule.path("state").asText())
        .toList();
  }

  private JsonNode get(String request) throws IOException {
    try (var answer = URI.create("http://" + address + "/api/v1/" + request).toURL().openStream()) {
      return JSON.readTree(answer).path("data");
    }
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    for (LocalPortForward forward : forwards) {
      forward.close();
    }
  }
}
