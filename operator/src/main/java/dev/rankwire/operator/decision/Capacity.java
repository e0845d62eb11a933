package dev.rankwire.operator.decision;

import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import dev.rankwire.operator.pod.PodDemand;
import dev.rankwire.operator.pod.RdmaAttachment;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * How many of a job's pods the nodes could hold if they were empty. It weighs resources, selectors,
 * node affinity, taints and {@code spec.scheduling}; other rules can only make the truth smaller.
 *
 * @param tooSmall the values of the topology key whose nodes could take some pods, but not all
 */
record Capacity(int needed, int fit, List<String> extendedResources, List<String> tooSmall) {

  static Capacity of(Observation seen, boolean withRdma) {
    return of(seen, seen.job(), withRdma);
  }

  /** {@code job} is the observed one, perhaps with fewer pods. */
  static Capacity of(Observation seen, JobDescription job, boolean withRdma) {
    RdmaSpec rdma = seen.job().rdma().orElse(seen.cluster().rdmaDefaults());
    int fit = 0;
    Set<String> resources = new TreeSet<>();
    Set<String> tooSmall = new TreeSet<>();
    for (Role role : job.roles()) {
      PodSpec pod =
          withRdma
              ? RdmaAttachment.withResources(seen.podSpecOf(role), rdma)
              : seen.podSpecOf(role);
      PodDemand demand = PodDemand.of(pod);
      resources.addAll(demand.extendedResources());
      Map<String, Long> slots =
          slotsByDomain(pod, demand, seen.job().scheduling(), seen.cluster().nodes());
      fit += (int) Math.min(role.pods(), slots.values().stream().reduce(0L, Math::max));
      slots.values().removeIf(count -> count == 0 || count >= role.pods());
      tooSmall.addAll(slots.keySet());
    }
    return new Capacity(job.podCount(), fit, List.copyOf(resources), List.copyOf(tooSmall));
  }

  boolean holdsJob() {
    return fit >= needed;
  }

  /** For example "needs 4 pods with rankwire.dev/rdma; 3 fit". */
  String describe(int fitting) {
    String with =
        extendedResources.isEmpty() ? "" : " with " + String.join(", ", extendedResources);
    return "needs %d %s%s; %d fit".formatted(needed, needed == 1 ? "pod" : "pods", with, fitting);
  }

  private static Map<String, Long> slotsByDomain(
      PodSpec pod, PodDemand demand, SchedulingSpec scheduling, List<Node> nodes) {
    Map<String, Long> byDomain = new HashMap<>();
    for (Node node : nodes) {
      String domain =
          scheduling.topologyKey() == null
              ? ""
              : node.getMetadata().getLabels().get(scheduling.topologyKey());
      if (domain != null && NodeEligibility.allows(node, pod)) {
        byDomain.merge(
            domain,
            Math.min(slotsOn(node, demand), scheduling.onePodPerNode() ? 1 : Integer.MAX_VALUE),
            Long::sum);
      }
    }
    return byDomain;
  }

  private static long slotsOn(Node node, PodDemand demand) {
    Map<String, Quantity> allocatable =
        node.getStatus() == null ? Map.of() : node.getStatus().getAllocatable();
    Function<String, BigDecimal> supply =
        name -> allocatable.getOrDefault(name, new Quantity("0")).getNumericalAmount();
    BigDecimal slots = supply.apply("pods");
    for (Map.Entry<String, BigDecimal> need : demand.amounts().entrySet()) {
      slots = slots.min(supply.apply(need.getKey()).divideToIntegralValue(need.getValue()));
    }
    return slots.longValue();
  }
}
