package dev.rankwire.crds;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Map;

/** Writes the manual's page of the MPIJob's fields from the CRD. */
final class FieldReference {
  private static final String INTRODUCTION =
      """
      # MPIJob fields

      The fields of `rankwire.dev/v1`, generated from the CRD. `kubectl explain rwjob.spec` shows the same on a cluster.
      [The MPIJob resource](mpijob.md) has an example, and says what the operator makes of them.
      """;

  /** Kubernetes documents these types itself. */
  private static final Map<String, String> FOREIGN_TYPES =
      Map.of(
          "template",
          "PodTemplateSpec",
          "leaderTemplate",
          "PodTemplateSpec",
          "conditions",
          "list of Condition");

  private final StringBuilder page = new StringBuilder(INTRODUCTION);

  private FieldReference() {}

  static String of(JsonNode crd) {
    JsonNode parts = crd.at("/spec/versions/0/schema/openAPIV3Schema/properties");
    FieldReference reference = new FieldReference();
    reference.addSection("Spec", parts.get("spec"));
    reference.addSection("Status", parts.get("status"));
    return reference.page.toString();
  }

  private void addSection(String title, JsonNode schema) {
    page.append("\n## ").append(title).append("\n\n");
    page.append("| Field | Values | Default | Meaning |\n| --- | --- | --- | --- |\n");
    addFields("", schema);
    JsonNode rules = schema.path("x-kubernetes-validations");
    if (!rules.isEmpty()) {
      page.append("\nThe API server also checks these rules:\n\n");
      rules.forEach(rule -> page.append("- ").append(rule.get("message").asText()).append(".\n"));
    }
  }

  private void addFields(String prefix, JsonNode object) {
    for (Map.Entry<String, JsonNode> field : object.path("properties").properties()) {
      String name = field.getKey();
      JsonNode schema = field.getValue();
      if (!schema.has("description")) {
        throw new IllegalStateException(prefix + name + " needs a @JsonPropertyDescription");
      }
      boolean required =
          object.path("required").valueStream().anyMatch(each -> each.asText().equals(name));
      page.append(
          "| `%s` | %s | %s | %s |\n"
              .formatted(
                  prefix + name,
                  FOREIGN_TYPES.getOrDefault(name, valuesOf(schema)),
                  required ? "required" : defaultOf(schema),
                  schema.get("description").asText()));
      if (!FOREIGN_TYPES.containsKey(name)) {
        addFields(prefix + name + ".", schema);
        addFields(prefix + name + "[].", schema.path("items"));
      }
    }
  }

  private static String defaultOf(JsonNode schema) {
    JsonNode value = schema.path("default");
    return value.isValueNode() ? "`" + value.asText() + "`" : "";
  }

  private static String valuesOf(JsonNode schema) {
    if (schema.has("enum")) {
      return schema
          .get("enum")
          .valueStream()
          .map(each -> "`" + each.asText() + "`")
          .collect(joining(", "));
    } else if (schema.path("x-kubernetes-int-or-string").asBoolean()) {
      return "string or integer";
    }
    return switch (schema.path("type").asText()) {
      case "integer" -> "integer" + range(schema.path("minimum"), schema.path("maximum"));
      case "string" -> "string" + size(schema.path("maxLength"), " characters");
      case "array" ->
          "list" + size(schema.path("maxItems"), "") + " of " + valuesOf(schema.get("items"));
      case "object" ->
          schema.has("additionalProperties")
              ? "map"
                  + size(schema.path("maxProperties"), "")
                  + " to "
                  + valuesOf(schema.get("additionalProperties"))
              : "object";
      case String other -> other;
    };
  }

  private static String size(JsonNode most, String unit) {
    return most.isNumber() ? " (up to " + number(most) + unit + ")" : "";
  }

  private static String range(JsonNode least, JsonNode most) {
    boolean capped = most.isNumber() && most.asLong() < Integer.MAX_VALUE;
    return (least.isNumber() ? " from " + number(least) : "")
        + (capped ? " to " + number(most) : "");
  }

  private static String number(JsonNode value) {
    return String.format(Locale.ROOT, "%,d", value.asLong());
  }
}
