package dev.rankwire.crds.job;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.PodLabels;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import org.jspecify.annotations.Nullable;

/** Binds parts of a spec to Java types. An {@link InvalidJobException} names the field at fault. */
public final class Binding {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Binding() {}

  /** Reads {@code tree}, which is the value of {@code field}. */
  public static <T> T of(JsonNode tree, Class<T> type, String field) {
    try {
      return JSON.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      StringBuilder path = new StringBuilder(field);
      if (e instanceof JsonMappingException mapping) {
        for (JsonMappingException.Reference step : mapping.getPath()) {
          path.append(
              step.getFieldName() == null
                  ? "[" + step.getIndex() + "]"
                  : "." + step.getFieldName());
        }
      }
      throw new InvalidJobException(path + ": " + e.getOriginalMessage(), e);
    }
  }

  /**
   * Reads a pod template, and checks its labels, its resource amounts and the size of its
   * variables.
   */
  public static PodTemplateSpec template(JsonNode tree, String field) {
    PodTemplateSpec template = of(tree, PodTemplateSpec.class, field);
    if (template.getMetadata() != null) {
      template.getMetadata().getLabels().forEach((key, value) -> checkLabel(field, key, value));
    }
    if (template.getSpec() != null) {
      Quantities.check(field + ".spec.", template.getSpec());
      Expansion.check(field + ".spec", template.getSpec());
    }
    return template;
  }

  /**
   * The API server checks a template's labels only once they are on a pod. Before that, the names
   * of a queue and of a priority class become part of the operator's own URLs.
   */
  private static void checkLabel(String field, String key, @Nullable String value) {
    if (value != null && !value.isEmpty() && !PodLabels.isWord(value)) {
      throw new InvalidJobException(
          "%s.metadata.labels: the value of %s must have at most 63 letters, digits, dashes, underscores and dots, and start and end with a letter or digit"
              .formatted(field, key));
    }
  }
}
