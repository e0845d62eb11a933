package dev.rankwire.operator.pod;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import java.util.List;
import java.util.stream.Stream;

/** What the API server adds to the pods of one namespace, and the quotas that it holds them to. */
public record NamespacePolicy(
    List<LimitRange> limitRanges, List<RuntimeClass> runtimeClasses, List<ResourceQuota> quotas) {
  public static final NamespacePolicy NONE = new NamespacePolicy(List.of(), List.of(), List.of());

  /** A copy with the LimitRanges' defaults, and its RuntimeClass's overhead and choice of nodes. */
  public PodSpec withDefaults(PodSpec template) {
    PodSpec pod = new PodSpecBuilder(template).build();
    List<LimitRangeItem> defaults =
        limitRanges.stream()
            .flatMap(range -> range.getSpec().getLimits().stream())
            .filter(item -> "Container".equals(item.getType()))
            .toList();
    Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
        .forEach(container -> addDefaults(container, defaults));
    runtimeClasses.stream()
        .filter(runtime -> runtime.getMetadata().getName().equals(pod.getRuntimeClassName()))
        .forEach(runtime -> addRuntime(pod, runtime));
    return pod;
  }

  private static void addDefaults(Container container, List<LimitRangeItem> defaults) {
    if (container.getResources() == null) {
      container.setResources(new ResourceRequirements());
    }
    ResourceRequirements resources = container.getResources();
    // The container's own limit becomes its request before any LimitRange is asked.
    resources.getLimits().forEach(resources.getRequests()::putIfAbsent);
    for (LimitRangeItem item : defaults) {
      item.getDefaultRequest().forEach(resources.getRequests()::putIfAbsent);
      item.getDefault().forEach(resources.getLimits()::putIfAbsent);
    }
  }

  private static void addRuntime(PodSpec pod, RuntimeClass runtime) {
    if (runtime.getOverhead() != null) {
      pod.setOverhead(runtime.getOverhead().getPodFixed());
    }
    if (runtime.getScheduling() != null) {
      pod.getNodeSelector().putAll(runtime.getScheduling().getNodeSelector());
      pod.getTolerations().addAll(runtime.getScheduling().getTolerations());
    }
  }
}
