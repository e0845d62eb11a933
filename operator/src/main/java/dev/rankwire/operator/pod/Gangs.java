package dev.rankwire.operator.pod;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Makes one attempt's pods a group for Volcano or scheduler-plugins. */
public final class Gangs {

  private Gangs() {}

  static Optional<GenericKubernetesResource> podGroup(
      JobDescription job, ObjectMeta metadata, UnaryOperator<PodSpec> complete) {
    SchedulingSpec.Gang gang = job.scheduling().gang();
    if (gang == null || job.roles().isEmpty()) {
      return Optional.empty();
    }
    Map<String, Object> spec =
        new TreeMap<>(
            Map.of("minMember", job.podCount(), "minResources", totalDemand(job, complete)));
    if (gang == SchedulingSpec.Gang.Volcano) {
      Role first = job.roles().getFirst();
      spec.compute(
          "queue", (_, _) -> metadataOf(first).getAnnotations().get(PodLabels.VOLCANO_QUEUE));
      spec.compute(
          "priorityClassName", (_, _) -> first.template().getSpec().getPriorityClassName());
    }
    spec.putAll(job.rules().podGroup());
    return Optional.of(
        new GenericKubernetesResourceBuilder()
            .withApiVersion(
                switch (gang) {
                  case Volcano -> "scheduling.volcano.sh/v1beta1";
                  case SchedulerPlugins -> "scheduling.x-k8s.io/v1alpha1";
                })
            .withKind("PodGroup")
            .withMetadata(metadata)
            .addToAdditionalProperties("spec", spec)
            .build());
  }

  static void join(Pod pod, JobDescription job, String group) {
    SchedulingSpec.Gang gang = job.scheduling().gang();
    if (gang == null) {
      return;
    }
    switch (gang) {
      case Volcano -> pod.getMetadata().getAnnotations().put("scheduling.k8s.io/group-name", group);
      case SchedulerPlugins ->
          pod.getMetadata().getLabels().put("scheduling.x-k8s.io/pod-group", group);
    }
    pod.getSpec()
        .setSchedulerName(
            requireNonNullElse(pod.getSpec().getSchedulerName(), gang.schedulerName()));
  }

  private static ObjectMeta metadataOf(Role role) {
    return requireNonNullElse(role.template().getMetadata(), new ObjectMeta());
  }

  private static Map<String, String> totalDemand(
      JobDescription job, UnaryOperator<PodSpec> complete) {
    Map<String, BigDecimal> total = new TreeMap<>();
    for (Role role : job.roles()) {
      PodDemand.of(complete.apply(role.template().getSpec()))
          .amounts()
          .forEach(
              (name, amount) ->
                  total.merge(
                      name, amount.multiply(BigDecimal.valueOf(role.pods())), BigDecimal::add));
    }
    Map<String, String> quantities = new TreeMap<>();
    total.forEach(
        (name, amount) -> quantities.put(name, amount.stripTrailingZeros().toPlainString()));
    return quantities;
  }
}
