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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How many of a job's pods the nodes could hold if they were empty. It weighs resources, selectors,
 * node affinity, taints and {@code spec.scheduling}; other rules can only make the truth smaller.
 *
 * @param tooSmall the values of the topology key whose nodes could take some pods, but not all
 */
record Capacity(int needed, int fit, List<String> extendedResources, List<String> tooSmall) {

  /** The pod that one role has so many of. */
  private record RolePod(PodSpec spec, PodDemand demand, int count) {
    /** How many the node holds beside {@code taken}. */
    long slotsOn(Node node, @Nullable RolePod taken, SchedulingSpec scheduling) {
      if (!NodeEligibility.allows(node, spec)) {
        return 0;
      }
      Map<String, BigDecimal> used = taken == null ? Map.of() : taken.demand().amounts();
      BigDecimal slots = supplyOf(node, "pods");
      if (scheduling.onePodPerNode()) {
        slots = slots.min(BigDecimal.ONE);
      }
      if (taken != null) {
        slots = slots.subtract(BigDecimal.ONE);
      }
      for (Map.Entry<String, BigDecimal> need : demand.amounts().entrySet()) {
        BigDecimal free =
            supplyOf(node, need.getKey())
                .subtract(used.getOrDefault(need.getKey(), BigDecimal.ZERO));
        slots = slots.min(free.divideToIntegralValue(need.getValue()));
      }
      return slots.longValue();
    }
  }

  static Capacity of(Observation seen, boolean withRdma) {
    return of(seen, seen.job(), withRdma);
  }

  /** {@code job} is the observed one, perhaps with fewer pods. */
  static Capacity of(Observation seen, JobDescription job, boolean withRdma) {
    RdmaSpec rdma = seen.job().rdmaOr(seen.cluster().rdmaDefaults());
    List<RolePod> pods = new ArrayList<>();
    Set<String> resources = new TreeSet<>();
    for (Role role : job.roles()) {
      PodSpec pod =
          withRdma
              ? RdmaAttachment.withResources(seen.podSpecOf(role), rdma)
              : seen.podSpecOf(role);
      pods.add(new RolePod(pod, PodDemand.of(pod), role.pods()));
      resources.addAll(pods.getLast().demand().extendedResources());
    }
    int fit = 0;
    List<String> tooSmall = new ArrayList<>();
    for (Map.Entry<String, List<Node>> domain : domainsOf(seen).entrySet()) {
      int here = pods.isEmpty() ? 0 : fitOn(domain.getValue(), pods, job.scheduling());
      fit = Math.max(fit, here);
      if (here > 0 && here < job.podCount()) {
        tooSmall.add(domain.getKey());
      }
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

  private static Map<String, List<Node>> domainsOf(Observation seen) {
    String key = seen.job().scheduling().topologyKey();
    Map<String, List<Node>> byDomain = new TreeMap<>();
    for (Node node : seen.cluster().nodes()) {
      String domain = key == null ? "" : node.getMetadata().getLabels().get(key);
      if (domain != null) {
        byDomain.computeIfAbsent(domain, _ -> new ArrayList<>()).add(node);
      }
    }
    return byDomain;
  }

  /** Of two roles, the first is pod 0 alone. It goes where it displaces the fewest other pods. */
  private static int fitOn(List<Node> nodes, List<RolePod> roles, SchedulingSpec scheduling) {
    RolePod leader = roles.size() > 1 ? roles.getFirst() : null;
    RolePod others = roles.getLast();
    long slots = 0;
    long displaced = Long.MAX_VALUE;
    for (Node node : nodes) {
      long alone = others.slotsOn(node, null, scheduling);
      slots += alone;
      if (leader != null && leader.slotsOn(node, null, scheduling) > 0) {
        displaced = Math.min(displaced, alone - others.slotsOn(node, leader, scheduling));
      }
    }
    return displaced == Long.MAX_VALUE
        ? (int) Math.min(others.count(), slots)
        : 1 + (int) Math.min(others.count(), slots - displaced);
  }

  private static BigDecimal supplyOf(Node node, String resource) {
    Quantity amount =
        node.getStatus() == null ? null : node.getStatus().getAllocatable().get(resource);
    return amount == null ? BigDecimal.ZERO : amount.getNumericalAmount();
  }
}
