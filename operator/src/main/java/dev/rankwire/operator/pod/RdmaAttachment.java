package dev.rankwire.operator.pod;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.RdmaMode;
import dev.rankwire.crds.RdmaSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceClaim;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;

/** Gives a pod its RDMA resources, claims and networks, and tells its ranks what was decided. */
public final class RdmaAttachment {
  private static final String NETWORKS = "k8s.v1.cni.cncf.io/networks";
  private static final String CLAIM_PREFIX = "rankwire-rdma-";
  private static final List<String> TRAFFIC_CLASS_VARIABLES =
      List.of("RANKWIRE_VERBS_TRAFFIC_CLASS", "NCCL_IB_TC", "UCX_IB_TRAFFIC_CLASS");

  private RdmaAttachment() {}

  /** A copy of {@code template} that asks for the resources and claims of {@code rdma} too. */
  public static PodSpec withResources(PodSpec template, RdmaSpec rdma) {
    PodSpec copy = new PodSpecBuilder(template).build();
    addResources(copy.getContainers().getFirst(), rdma);
    addClaims(copy, rdma);
    return copy;
  }

  /** Whether a pod of this template might see an RDMA device with no help from the operator. */
  public static boolean mayBringOwnDevices(PodSpec template) {
    Container main = template.getContainers().getFirst();
    return !template.getResourceClaims().isEmpty()
        || !PodDemand.of(template).extendedResources().isEmpty()
        || template.getVolumes().stream().anyMatch(volume -> volume.getHostPath() != null)
        || (main.getSecurityContext() != null
            && Boolean.TRUE.equals(main.getSecurityContext().getPrivileged()));
  }

  static void apply(Pod pod, RdmaSpec rdma, boolean attach) {
    Container main = pod.getSpec().getContainers().getFirst();
    RdmaMode mode = attach || mayBringOwnDevices(pod.getSpec()) ? rdma.mode() : RdmaMode.Disabled;
    setUnlessPresent(main, "RANKWIRE_RDMA_MODE", mode.name());
    if (mode != RdmaMode.Disabled && rdma.trafficClass() != null) {
      String trafficClass = rdma.trafficClass().toString();
      TRAFFIC_CLASS_VARIABLES.forEach(name -> setUnlessPresent(main, name, trafficClass));
    }
    if (attach) {
      addResources(main, rdma);
      addClaims(pod.getSpec(), rdma);
      List<String> networks = requireNonNullElse(rdma.networks(), List.of());
      // A pod on the host's network already has the host's interfaces.
      if (!networks.isEmpty() && !Boolean.TRUE.equals(pod.getSpec().getHostNetwork())) {
        pod.getMetadata().getAnnotations().putIfAbsent(NETWORKS, String.join(",", networks));
      }
    }
  }

  private static void addResources(Container main, RdmaSpec rdma) {
    Map<String, Long> wanted = requireNonNullElse(rdma.resources(), Map.of());
    ResourceRequirements resources =
        requireNonNullElse(main.getResources(), new ResourceRequirements());
    wanted.forEach(
        (name, count) -> {
          if (!resources.getRequests().containsKey(name)) {
            resources.getLimits().putIfAbsent(name, new Quantity(count.toString()));
          }
        });
    main.setResources(resources);
  }

  /** Comes after {@link #addResources}, which leaves the container with a {@code resources}. */
  private static void addClaims(PodSpec pod, RdmaSpec rdma) {
    List<String> templates = requireNonNullElse(rdma.resourceClaimTemplates(), List.of());
    for (int i = 0; i < templates.size(); i++) {
      String template = templates.get(i);
      // A name may be listed twice, for two devices, so only the pod's own claims count here.
      if (pod.getResourceClaims().stream()
          .filter(claim -> !claim.getName().startsWith(CLAIM_PREFIX))
          .noneMatch(claim -> template.equals(claim.getResourceClaimTemplateName()))) {
        String name = CLAIM_PREFIX + i;
        pod.getResourceClaims().add(new PodResourceClaim(name, null, template));
        pod.getContainers()
            .getFirst()
            .getResources()
            .getClaims()
            .add(new ResourceClaim(name, null));
      }
    }
  }

  private static void setUnlessPresent(Container main, String name, String value) {
    if (main.getEnv().stream().noneMatch(variable -> name.equals(variable.getName()))) {
      main.getEnv().add(new EnvVar(name, value, null));
    }
  }
}
