package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a pod may use a node at all, by the scheduler's rules for names, labels and taints. */
final class NodeEligibility {
  private NodeEligibility() {}

  static boolean allows(Node node, PodSpec pod) {
    return (pod.getNodeName() == null || pod.getNodeName().equals(node.getMetadata().getName()))
        && node.getMetadata().getLabels().entrySet().containsAll(pod.getNodeSelector().entrySet())
        && hasAffinity(node, pod.getAffinity())
        && (node.getSpec() == null
            || node.getSpec().getTaints().stream().allMatch(taint -> tolerated(taint, pod)));
  }

  private static boolean tolerated(Taint taint, PodSpec pod) {
    return "PreferNoSchedule".equals(taint.getEffect())
        || pod.getTolerations().stream().anyMatch(toleration -> tolerates(toleration, taint));
  }

  private static boolean tolerates(Toleration toleration, Taint taint) {
    return unsetOrEqual(toleration.getEffect(), taint.getEffect())
        && unsetOrEqual(toleration.getKey(), taint.getKey())
        && ("Exists".equals(toleration.getOperator())
            || requireNonNullElse(toleration.getValue(), "")
                .equals(requireNonNullElse(taint.getValue(), "")));
  }

  private static boolean unsetOrEqual(@Nullable String wanted, String actual) {
    return wanted == null || wanted.isEmpty() || wanted.equals(actual);
  }

  private static boolean hasAffinity(Node node, @Nullable Affinity affinity) {
    return Optional.ofNullable(affinity)
        .map(Affinity::getNodeAffinity)
        .map(rules -> rules.getRequiredDuringSchedulingIgnoredDuringExecution())
        .map(
            required ->
                required.getNodeSelectorTerms().stream().anyMatch(term -> matches(node, term)))
        .orElse(true);
  }

  private static boolean matches(Node node, NodeSelectorTerm term) {
    ObjectMeta metadata = node.getMetadata();
    return !(term.getMatchExpressions().isEmpty() && term.getMatchFields().isEmpty())
        && term.getMatchExpressions().stream()
            .allMatch(rule -> holds(rule, metadata.getLabels().get(rule.getKey())))
        && term.getMatchFields().stream().allMatch(rule -> holds(rule, metadata.getName()));
  }

  private static boolean holds(NodeSelectorRequirement rule, @Nullable String value) {
    return switch (String.valueOf(rule.getOperator())) {
      case "In" -> value != null && rule.getValues().contains(value);
      case "NotIn" -> value == null || !rule.getValues().contains(value);
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      case "Gt" -> compare(value, rule.getValues()) > 0;
      case "Lt" -> compare(value, rule.getValues()) < 0;
      default -> false;
    };
  }

  /** Zero, which satisfies neither operator, unless both sides are one whole number. */
  private static int compare(@Nullable String value, List<String> bound) {
    String number = "-?\\d{1,18}";
    if (value == null
        || bound.size() != 1
        || !value.matches(number)
        || !bound.getFirst().matches(number)) {
      return 0;
    }
    return Long.compare(Long.parseLong(value), Long.parseLong(bound.getFirst()));
  }
}
