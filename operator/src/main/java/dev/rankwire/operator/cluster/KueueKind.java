package dev.rankwire.operator.cluster;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;

/** The kinds of Kueue's that the operator uses. The constants are spelt as in the API. */
enum KueueKind {
  Workload("workloads", true),
  LocalQueue("localqueues", true),
  ClusterQueue("clusterqueues", false),
  ResourceFlavor("resourceflavors", false),
  WorkloadPriorityClass("workloadpriorityclasses", false);

  static final String GROUP = "kueue.x-k8s.io";
  static final String VERSION = "v1beta2";

  private final String plural;
  private final boolean namespaced;

  KueueKind(String plural, boolean namespaced) {
    this.plural = plural;
    this.namespaced = namespaced;
  }

  boolean isNamespaced() {
    return namespaced;
  }

  MixedOperation<
          GenericKubernetesResource,
          GenericKubernetesResourceList,
          Resource<GenericKubernetesResource>>
      in(KubernetesClient client) {
    return client.genericKubernetesResources(
        new ResourceDefinitionContext.Builder()
            .withGroup(GROUP)
            .withVersion(VERSION)
            .withKind(name())
            .withPlural(plural)
            .withNamespaced(namespaced)
            .build());
  }
}
