package dev.rankwire.operator.kueue;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The spec of a ResourceFlavor. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Flavor(
    Map<String, String> nodeLabels, List<Toleration> tolerations, @Nullable String topologyName) {
  public static final Flavor PLAIN = new Flavor(Map.of(), List.of(), null);

  public Flavor {
    nodeLabels = requireNonNullElse(nodeLabels, Map.of());
    tolerations = requireNonNullElse(tolerations, List.of());
  }

  public PodSetUpdate update() {
    return new PodSetUpdate(Map.of(), Map.of(), nodeLabels, tolerations);
  }
}
