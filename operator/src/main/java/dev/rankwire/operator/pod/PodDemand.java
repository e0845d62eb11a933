package dev.rankwire.operator.pod;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the scheduler reserves for one pod, by resource name. Every amount is above zero. */
public record PodDemand(Map<String, BigDecimal> amounts) {

  public static PodDemand of(PodSpec pod) {
    return of(pod, PodDemand::requests);
  }

  /** The same sum over the pod's limits, which a quota may count too. */
  static PodDemand ofLimits(PodSpec pod) {
    return of(pod, ResourceRequirements::getLimits);
  }

  private static PodDemand of(
      PodSpec pod, Function<ResourceRequirements, Map<String, Quantity>> part) {
    Map<String, BigDecimal> peak = new TreeMap<>();
    Map<String, BigDecimal> resident = new TreeMap<>();
    for (Container init : pod.getInitContainers()) {
      Map<String, BigDecimal> during = new TreeMap<>(resident);
      addTo(isSidecar(init) ? resident : during, init.getResources(), part);
      during.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    }
    pod.getContainers().forEach(container -> addTo(resident, container.getResources(), part));
    resident.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    Map<String, BigDecimal> wholePod = new TreeMap<>();
    addTo(wholePod, pod.getResources(), part);
    peak.putAll(wholePod);
    add(peak, pod.getOverhead());
    peak.values().removeIf(amount -> amount.signum() <= 0);
    return new PodDemand(peak);
  }

  /** The names of the resources that device plugins provide, sorted. */
  public List<String> extendedResources() {
    return amounts.keySet().stream().filter(name -> name.contains("/")).toList();
  }

  static boolean isSidecar(Container init) {
    return "Always".equals(init.getRestartPolicy());
  }

  /** A request that is absent defaults to the limit. */
  private static Map<String, Quantity> requests(ResourceRequirements resources) {
    Map<String, Quantity> requests = new HashMap<>(resources.getLimits());
    requests.putAll(resources.getRequests());
    return requests;
  }

  private static void addTo(
      Map<String, BigDecimal> sum,
      @Nullable ResourceRequirements resources,
      Function<ResourceRequirements, Map<String, Quantity>> part) {
    if (resources != null) {
      add(sum, part.apply(resources));
    }
  }

  private static void add(Map<String, BigDecimal> sum, Map<String, Quantity> more) {
    more.forEach((name, amount) -> sum.merge(name, amount.getNumericalAmount(), BigDecimal::add));
  }
}
