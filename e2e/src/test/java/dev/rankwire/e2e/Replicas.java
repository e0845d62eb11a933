package dev.rankwire.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Optional;

/** The operator's pods, and their lease. */
record Replicas(Cluster cluster) {
  static final String SYSTEM = "rankwire-system";

  private static final String DEPLOYMENT = "deployment/rankwire-operator";

  List<Pod> pods() {
    return cluster
        .client()
        .pods()
        .inNamespace(SYSTEM)
        .withLabel("app.kubernetes.io/component", "operator")
        .list()
        .getItems();
  }

  Resource<Lease> lease() {
    return cluster.client().leases().inNamespace(SYSTEM).withName("rankwire-operator");
  }

  Pod leader() {
    return Cluster.await("a leader")
        .until(
            () -> {
              String holder = lease().require().getSpec().getHolderIdentity();
              return pods().stream()
                  .filter(pod -> pod.getMetadata().getName().equals(holder))
                  .findFirst();
            },
            Optional::isPresent)
        .orElseThrow();
  }

  /** The leader's. */
  String metrics() {
    String path =
        "/api/v1/namespaces/%s/pods/%s:8080/proxy/metrics"
            .formatted(SYSTEM, leader().getMetadata().getName());
    return cluster.kubectl("get", "--raw", path).orThrow();
  }

  /** Replaces all of them, as an upgrade does. */
  void rollOut() {
    cluster.kubectl("rollout", "restart", DEPLOYMENT, "-n", SYSTEM).orThrow();
    untilSettled();
  }

  /** Waits until all are ready, and none is stopping. */
  void untilSettled() {
    cluster.kubectl("rollout", "status", DEPLOYMENT, "-n", SYSTEM, "--timeout=6m").orThrow();
    Cluster.await("the old replicas to go")
        .until(() -> pods().stream().noneMatch(Pod::isMarkedForDeletion));
  }

  static int restarts(Pod pod) {
    return pod.getStatus().getContainerStatuses().getFirst().getRestartCount();
  }
}
