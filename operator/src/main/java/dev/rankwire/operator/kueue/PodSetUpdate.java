package dev.rankwire.operator.kueue;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;

/** What a flavor or an admission check adds to the pods of one pod set. Kueue omits empty parts. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record PodSetUpdate(
    Map<String, String> labels,
    Map<String, String> annotations,
    Map<String, String> nodeSelector,
    List<Toleration> tolerations) {

  public PodSetUpdate {
    labels = requireNonNullElse(labels, Map.of());
    annotations = requireNonNullElse(annotations, Map.of());
    nodeSelector = requireNonNullElse(nodeSelector, Map.of());
    tolerations = requireNonNullElse(tolerations, List.of());
  }

  public void applyTo(PodSpec pod) {
    pod.getNodeSelector().putAll(nodeSelector);
    tolerations.stream()
        .filter(toleration -> !pod.getTolerations().contains(toleration))
        .forEach(pod.getTolerations()::add);
  }
}
