package dev.rankwire.operator.pod;

import dev.rankwire.crds.SchedulingSpec;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import java.util.Map;

/** Turns {@code spec.scheduling} into affinity between the pods of one attempt. */
final class Topology {
  private Topology() {}

  static void apply(Pod pod, SchedulingSpec scheduling, Map<String, String> attemptLabels) {
    AffinityBuilder affinity = new AffinityBuilder(pod.getSpec().getAffinity());
    if (scheduling.topologyKey() != null) {
      affinity
          .editOrNewPodAffinity()
          .addToRequiredDuringSchedulingIgnoredDuringExecution(
              term(scheduling.topologyKey(), attemptLabels))
          .endPodAffinity();
      pod.getSpec().setAffinity(affinity.build());
    }
    if (scheduling.onePodPerNode()) {
      affinity
          .editOrNewPodAntiAffinity()
          .addToRequiredDuringSchedulingIgnoredDuringExecution(
              term("kubernetes.io/hostname", attemptLabels))
          .endPodAntiAffinity();
      pod.getSpec().setAffinity(affinity.build());
    }
  }

  private static PodAffinityTerm term(String topologyKey, Map<String, String> labels) {
    return new PodAffinityTermBuilder()
        .withTopologyKey(topologyKey)
        .withNewLabelSelector()
        .withMatchLabels(labels)
        .endLabelSelector()
        .build();
  }
}
