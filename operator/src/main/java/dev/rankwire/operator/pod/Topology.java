package dev.rankwire.operator.pod;

import dev.rankwire.crds.SchedulingSpec;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import java.util.List;
import java.util.Map;

/** Turns {@code spec.scheduling} into affinity between the pods of one attempt. */
public final class Topology {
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

  /** Keeps a pod off the nodes with these values of the topology key. */
  public static Pod avoiding(Pod pod, SchedulingSpec scheduling, List<String> domains) {
    if (domains.isEmpty()) {
      return pod;
    }
    Affinity affinity =
        new AffinityBuilder(pod.getSpec().getAffinity())
            .editOrNewNodeAffinity()
            .editOrNewRequiredDuringSchedulingIgnoredDuringExecution()
            .endRequiredDuringSchedulingIgnoredDuringExecution()
            .endNodeAffinity()
            .build();
    List<NodeSelectorTerm> alternatives =
        affinity
            .getNodeAffinity()
            .getRequiredDuringSchedulingIgnoredDuringExecution()
            .getNodeSelectorTerms();
    if (alternatives.isEmpty()) {
      alternatives.add(new NodeSelectorTerm());
    }
    NodeSelectorRequirement elsewhere =
        new NodeSelectorRequirement(scheduling.topologyKey(), "NotIn", domains);
    alternatives.forEach(alternative -> alternative.getMatchExpressions().add(elsewhere));
    pod.getSpec().setAffinity(affinity);
    return pod;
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
