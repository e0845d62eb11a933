package dev.rankwire.e2e.kueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One version of a Workload, as a tree that can be edited and written back. */
public final class Workload {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final KubernetesClient client;
  private final ObjectNode tree;
  private final JsonNode statusAsRead;

  private Workload(KubernetesClient client, GenericKubernetesResource resource) {
    this.client = client;
    tree = JSON.valueToTree(resource);
    statusAsRead = status().deepCopy();
  }

  public static List<Workload> all(KubernetesClient client) {
    return Kind.Workload.in(client).inAnyNamespace().list().getItems().stream()
        .map(resource -> new Workload(client, resource))
        .toList();
  }

  /** The text at a JSON pointer, or the empty string. */
  public String text(String pointer) {
    return tree.at(pointer).asText();
  }

  public String namespace() {
    return text("/metadata/namespace");
  }

  public String name() {
    return text("/metadata/name");
  }

  JsonNode spec() {
    return tree.get("spec");
  }

  public ObjectNode status() {
    return tree.withObjectProperty("status");
  }

  int priority() {
    return spec().path("priority").asInt();
  }

  /** A missing node if there is none. */
  JsonNode condition(String type) {
    return status()
        .path("conditions")
        .valueStream()
        .filter(condition -> condition.get("type").asText().equals(type))
        .findFirst()
        .orElseGet(JSON::missingNode);
  }

  public boolean is(String type) {
    return condition(type).path("status").asText().equals("True");
  }

  /** Empty unless the condition is there and false. */
  String whyNot(String type) {
    return is(type) ? "" : condition(type).path("reason").asText();
  }

  public void set(String type, boolean value, String reason, String message) {
    boolean isNew = condition(type).isMissingNode();
    boolean flips = isNew || is(type) != value;
    ObjectNode condition =
        isNew ? status().withArrayProperty("conditions").addObject() : (ObjectNode) condition(type);
    condition.put("type", type).put("status", value ? "True" : "False");
    condition.put("reason", reason).put("message", message);
    if (flips) {
      condition.put("lastTransitionTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }
  }

  /** What one pod of a pod set asks for in its ordinary containers, the pod itself included. */
  static Map<String, BigDecimal> demandOf(JsonNode podSet) {
    Map<String, BigDecimal> demand = new TreeMap<>(Map.of("pods", BigDecimal.ONE));
    for (JsonNode container : podSet.at("/template/spec/containers")) {
      Map<String, BigDecimal> own = new TreeMap<>();
      for (String part : List.of("limits", "requests")) {
        container
            .path("resources")
            .path(part)
            .forEachEntry((name, it) -> own.put(name, amount(it)));
      }
      own.forEach((name, amount) -> demand.merge(name, amount, BigDecimal::add));
    }
    return demand;
  }

  static BigDecimal amount(JsonNode quantity) {
    return new Quantity(quantity.asText("0")).getNumericalAmount();
  }

  void deactivate() {
    tree.withObjectProperty("spec").put("active", false);
    tree.set("metadata", JSON.valueToTree(resource().update().getMetadata()));
  }

  /** Fails if the Workload has changed since it was read. */
  public void saveStatus() {
    if (!status().equals(statusAsRead)) {
      resource().updateStatus();
    }
  }

  private Resource<GenericKubernetesResource> resource() {
    return Kind.Workload.in(client)
        .resource(JSON.convertValue(tree, GenericKubernetesResource.class));
  }
}
