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
import org.jspecify.annotations.Nullable;

/** What the scheduler reserves for one pod, by resource name. Every amount is above zero. */
public record PodDemand(Map<String, BigDecimal> amounts) {

  public static PodDemand of(PodSpec pod) {
    Map<String, BigDecimal> peak = new TreeMap<>();
    Map<String, BigDecimal> resident = new TreeMap<>();
    for (Container init : pod.getInitContainers()) {
      Map<String, BigDecimal> during = new TreeMap<>(resident);
      addTo(isSidecar(init) ? resident : during, init.getResources());
      during.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    }
    pod.getContainers().forEach(container -> addTo(resident, container.getResources()));
    resident.forEach((name, amount) -> peak.merge(name, amount, BigDecimal::max));
    Map<String, BigDecimal> wholePod = new TreeMap<>();
    addTo(wholePod, pod.getResources());
    peak.putAll(wholePod);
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

  private static void addTo(Map<String, BigDecimal> sum, @Nullable ResourceRequirements resources) {
    if (resources != null) {
      // A request that is absent defaults to the limit.
      Map<String, Quantity> requests = new HashMap<>(resources.getLimits());
      requests.putAll(resources.getRequests());
      requests.forEach(
          (name, amount) -> sum.merge(name, amount.getNumericalAmount(), BigDecimal::add));
    }
  }
}
