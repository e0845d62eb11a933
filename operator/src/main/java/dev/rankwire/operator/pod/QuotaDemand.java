package dev.rankwire.operator.pod;

import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaSpec;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What some pods would be charged, by the names that a ResourceQuota uses. The API server charges
 * one pod at a time, so on its own it lets a job take part of a quota that cannot hold all of it.
 */
public final class QuotaDemand {
  private static final String ALL_PODS = "count/pods";

  private final NamespacePolicy policy;
  private final Map<String, BigDecimal> total = new TreeMap<>();

  /**
   * A limit that the pods would pass.
   *
   * @param countsFinishedPods whether even finished pods use it up
   */
  public record Excess(String message, boolean countsFinishedPods) {}

  public QuotaDemand(NamespacePolicy policy) {
    this.policy = policy;
  }

  /** That of a job's templates, for its pods from index {@code first} on. */
  public static QuotaDemand of(NamespacePolicy policy, JobDescription job, int first) {
    QuotaDemand demand = new QuotaDemand(policy);
    int end = 0;
    for (Role role : job.roles()) {
      end += role.pods();
      demand.add(role.template().getSpec(), Math.clamp(end - first, 0, role.pods()));
    }
    return demand;
  }

  public QuotaDemand add(PodSpec template, int pods) {
    if (policy.quotas().isEmpty()) {
      return this;
    }
    PodSpec pod = policy.withDefaults(template);
    Map<String, BigDecimal> each =
        new TreeMap<>(Map.of("pods", BigDecimal.ONE, ALL_PODS, BigDecimal.ONE));
    PodDemand.of(pod)
        .amounts()
        .forEach(
            (name, amount) -> {
              each.put(name, amount);
              each.put("requests." + name, amount);
            });
    PodDemand.ofLimits(pod).amounts().forEach((name, amount) -> each.put("limits." + name, amount));
    each.forEach(
        (name, amount) ->
            total.merge(name, amount.multiply(BigDecimal.valueOf(pods)), BigDecimal::add));
    return this;
  }

  /** The first limit that the pods would pass beside those that the namespace has. */
  public Optional<Excess> beyondWhatIsFree() {
    return excess(true);
  }

  /** The first limit that the pods would pass even in an empty namespace. */
  public Optional<Excess> beyondTheLimit() {
    return excess(false);
  }

  private Optional<Excess> excess(boolean withOthers) {
    for (ResourceQuota quota : policy.quotas()) {
      if (quota.getStatus() == null || isScoped(quota.getSpec())) {
        continue;
      }
      for (Map.Entry<String, BigDecimal> need : total.entrySet()) {
        String name = need.getKey();
        Quantity hard = quota.getStatus().getHard().get(name);
        Quantity used = quota.getStatus().getUsed().getOrDefault(name, new Quantity("0"));
        BigDecimal taken = withOthers ? used.getNumericalAmount() : BigDecimal.ZERO;
        if (hard != null
            && need.getValue().signum() > 0
            && need.getValue().add(taken).compareTo(hard.getNumericalAmount()) > 0) {
          String message =
              "exceeded quota: %s: the pods need %s=%s, and the limit is %s%s"
                  .formatted(
                      quota.getMetadata().getName(),
                      name,
                      inUnitsOf(hard, need.getValue()),
                      hard,
                      withOthers ? ", of which " + used + " is used" : "");
          return Optional.of(new Excess(message, name.equals(ALL_PODS)));
        }
      }
    }
    return Optional.empty();
  }

  /** Such a quota may not apply to these pods, so it is left to the API server. */
  private static boolean isScoped(ResourceQuotaSpec quota) {
    return !quota.getScopes().isEmpty() || quota.getScopeSelector() != null;
  }

  private static Quantity inUnitsOf(Quantity example, BigDecimal amount) {
    return Quantity.fromNumericalAmount(amount, example.getFormat());
  }
}
