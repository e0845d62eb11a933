package dev.rankwire.crds.job;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rankwire.crds.InvalidJobException;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;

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

  /** Reads a pod template, and checks its resource amounts and the size of its variables. */
  public static PodTemplateSpec template(JsonNode tree, String field) {
    PodTemplateSpec template = of(tree, PodTemplateSpec.class, field);
    if (template.getSpec() != null) {
      Quantities.check(field + ".spec.", template.getSpec());
      Expansion.check(field + ".spec", template.getSpec());
    }
    return template;
  }
}
