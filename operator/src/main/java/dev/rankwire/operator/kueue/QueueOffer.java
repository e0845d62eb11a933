package dev.rankwire.operator.kueue;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Toleration;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What a ClusterQueue has for a job when no other job uses it.
 *
 * @param largest by resource, the most that one flavor gives
 * @param tolerations those that any of its flavors would add
 * @param topologyAware whether every flavor has a topology
 */
public record QueueOffer(
    Map<String, BigDecimal> largest, List<Toleration> tolerations, boolean topologyAware) {
  public static final QueueOffer NOTHING = new QueueOffer(Map.of(), List.of(), false);

  private static final BigDecimal UNLIMITED = BigDecimal.valueOf(Long.MAX_VALUE);

  /** Reads the spec of a ClusterQueue. */
  public static QueueOffer of(JsonNode spec, Function<String, Flavor> flavorNamed) {
    Map<String, BigDecimal> largest = new HashMap<>();
    List<Flavor> flavors = new ArrayList<>();
    for (JsonNode group : spec.path("resourceGroups")) {
      for (JsonNode flavor : group.path("flavors")) {
        flavors.add(flavorNamed.apply(flavor.path("name").asText()));
        for (JsonNode quota : flavor.path("resources")) {
          largest.merge(
              quota.path("name").asText(), most(quota, spec.has("cohortName")), BigDecimal::max);
        }
      }
    }
    return new QueueOffer(
        largest,
        flavors.stream().flatMap(flavor -> flavor.tolerations().stream()).toList(),
        !flavors.isEmpty() && flavors.stream().allMatch(flavor -> flavor.topologyName() != null));
  }

  public boolean has(String resource, long amount) {
    return largest.getOrDefault(resource, BigDecimal.ZERO).compareTo(BigDecimal.valueOf(amount))
        >= 0;
  }

  /** A quota of zero with no borrowing limit is how a flavor lists a resource that it lacks. */
  private static BigDecimal most(JsonNode quota, boolean mayBorrow) {
    BigDecimal nominal = amount(quota.path("nominalQuota"));
    if (mayBorrow && quota.has("borrowingLimit")) {
      return nominal.add(amount(quota.path("borrowingLimit")));
    }
    return mayBorrow && nominal.signum() > 0 ? UNLIMITED : nominal;
  }

  private static BigDecimal amount(JsonNode quantity) {
    return new Quantity(quantity.asText("0")).getNumericalAmount();
  }
}
