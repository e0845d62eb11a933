package dev.rankwire.e2e.kueue;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;

/** The kinds of Kueue's that tests use. The constants are spelt as in the API. */
public enum Kind {
  Workload("workloads", true),
  LocalQueue("localqueues", true),
  ClusterQueue("clusterqueues", false),
  ResourceFlavor("resourceflavors", false),
  WorkloadPriorityClass("workloadpriorityclasses", false),
  AdmissionCheck("admissionchecks", false),
  Topology("topologies", false);

  final String plural;
  final boolean namespaced;

  Kind(String plural, boolean namespaced) {
    this.plural = plural;
    this.namespaced = namespaced;
  }

  public MixedOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      in(KubernetesClient client) {
    return client.genericKubernetesResources(
        new ResourceDefinitionContext.Builder()
            .withGroup("kueue.x-k8s.io")
            .withVersion("v1beta2")
            .withKind(name())
            .withPlural(plural)
            .withNamespaced(namespaced)
            .build());
  }
}
