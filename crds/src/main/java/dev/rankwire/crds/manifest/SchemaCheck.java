package dev.rankwire.crds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.InvalidJobException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a value against the parts of OpenAPI that the CRD uses, and lists every problem. */
final class SchemaCheck {
  private final List<String> problems = new ArrayList<>();

  private final List<String> warnings = new ArrayList<>();

  private SchemaCheck() {}

  /**
   * Returns a warning for each field that only the cluster can check. Also removes fields that are
   * null from {@code value}, as the API server does.
   */
  static List<String> require(JsonNode value, JsonNode schema) {
    SchemaCheck check = new SchemaCheck();
    check.check("", value, schema);
    if (!check.problems.isEmpty()) {
      throw new InvalidJobException(String.join("; ", check.problems));
    }
    return check.warnings;
  }

  private void check(String field, JsonNode value, JsonNode schema) {
    String expected = unmetType(value, schema);
    if (expected != null) {
      problems.add("%s: must be %s, not %s".formatted(field, expected, describe(value)));
    } else if (value instanceof ObjectNode object) {
      checkObject(field, object, schema);
    } else if (value.isArray()) {
      checkBounds(field, value.size(), schema.path("minItems"), schema.path("maxItems"), " items");
      for (int i = 0; i < value.size(); i++) {
        check(field + "[" + i + "]", value.get(i), schema.path("items"));
      }
    } else if (value.isNumber()) {
      checkBounds(field, value.asDouble(), schema.path("minimum"), schema.path("maximum"), "");
    } else if (value.isTextual()) {
      checkText(field, value, schema);
    }
  }

  private static @Nullable String unmetType(JsonNode value, JsonNode schema) {
    boolean whole = value.canConvertToExactIntegral() && value.canConvertToLong();
    if (schema.path("x-kubernetes-int-or-string").asBoolean()) {
      return whole || value.isTextual() ? null : "a whole number or a string";
    }
    return switch (schema.path("type").asText()) {
      case "object" -> value.isObject() ? null : "an object";
      case "array" -> value.isArray() ? null : "a list";
      case "string" -> value.isTextual() ? null : "a string";
      case "boolean" -> value.isBoolean() ? null : "true or false";
      case "integer" -> whole ? null : "a whole number";
      default -> null;
    };
  }

  private static String describe(JsonNode value) {
    return value.isObject() ? "an object" : value.isArray() ? "a list" : value.toString();
  }

  private void checkObject(String field, ObjectNode object, JsonNode schema) {
    String prefix = field.isEmpty() ? "" : field + ".";
    JsonNode known = schema.path("properties");
    for (Map.Entry<String, JsonNode> member : List.copyOf(object.properties())) {
      String name = member.getKey();
      if (!known.isMissingNode() && !known.has(name)) {
        checkUnknown(prefix + name, suggestion(name, known), schema);
      } else if (member.getValue().isNull()) {
        object.remove(name);
      } else {
        check(
            prefix + name,
            member.getValue(),
            known.has(name) ? known.get(name) : schema.path("additionalProperties"));
      }
    }
    for (JsonNode required : schema.path("required")) {
      if (!object.has(required.asText())) {
        problems.add(prefix + required.asText() + ": is required");
      }
    }
    checkBounds(
        field,
        object.size(),
        schema.path("minProperties"),
        schema.path("maxProperties"),
        " entries");
  }

  /** A name within a letter of a known one is a slip, and not a newer field. */
  private void checkUnknown(String field, String suggestion, JsonNode parent) {
    if (suggestion.isEmpty() && parent.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
      warnings.add(
          field
              + ": is unknown to this version of Rankwire, and is passed on. The job fails if the cluster does not know it either.");
    } else {
      problems.add(field + ": unknown field" + suggestion);
    }
  }

  private void checkText(String field, JsonNode value, JsonNode schema) {
    String text = value.asText();
    checkBounds(
        field, text.length(), schema.path("minLength"), schema.path("maxLength"), " characters");
    if (schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals)) {
      problems.add("%s: must be one of %s, not %s".formatted(field, schema.get("enum"), value));
    }
    if (schema.has("pattern")
        && !Pattern.compile(schema.get("pattern").asText()).matcher(text).find()) {
      problems.add(
          "%s: %s does not match %s".formatted(field, value, schema.get("pattern").asText()));
    }
  }

  private void checkBounds(
      String field, double actual, JsonNode least, JsonNode most, String unit) {
    String verb = unit.isEmpty() ? "be" : "have";
    if (least.isNumber() && actual < least.asDouble()) {
      problems.add("%s: must %s at least %d%s".formatted(field, verb, least.asLong(), unit));
    } else if (most.isNumber() && actual > most.asDouble()) {
      problems.add("%s: must %s at most %d%s".formatted(field, verb, most.asLong(), unit));
    }
  }

  /** Offers a known name that differs only in case or by one letter. */
  private static String suggestion(String name, JsonNode known) {
    Set<String> variants = withOneLetterDropped(name);
    return known.properties().stream()
        .map(Map.Entry::getKey)
        .filter(candidate -> !Collections.disjoint(variants, withOneLetterDropped(candidate)))
        .findFirst()
        .map(candidate -> " (did you mean " + candidate + "?)")
        .orElse("");
  }

  private static Set<String> withOneLetterDropped(String name) {
    String word = name.substring(0, Math.min(name.length(), 64)).toLowerCase(Locale.ROOT);
    Set<String> variants = new HashSet<>(Set.of(word));
    for (int i = 0; i < word.length(); i++) {
      variants.add(word.substring(0, i) + word.substring(i + 1));
    }
    return variants;
  }
}
