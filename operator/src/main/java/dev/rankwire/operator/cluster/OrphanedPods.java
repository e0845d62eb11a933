package dev.rankwire.operator.cluster;

import dev.rankwire.operator.decision.Decision;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Releases the pods of jobs that have been deleted. The job itself has no finalizer, so deleting it
 * never waits for the operator.
 */
public final class OrphanedPods {
  /** So that the pods of a small job do not wait for all those of a large one. */
  private static final int PODS_PER_TURN = 1000;

  private final KubernetesClient client;
  private final ClusterCache cache;

  public OrphanedPods(KubernetesClient client, ClusterCache cache) {
    this.client = client;
    this.cache = cache;
  }

  public void release() {
    Map<Owner, List<CachedPod>> byOwner =
        cache.heldPods().stream()
            .filter(pod -> cache.job(pod.jobUid()).isEmpty())
            .collect(Collectors.groupingBy(Owner::of));
    // One job's share of requests serves for all, since each answer is a whole pod.
    Requests.forEach(
        byOwner.entrySet().stream()
            .filter(entry -> isGone(entry.getKey()))
            .flatMap(entry -> entry.getValue().stream().limit(PODS_PER_TURN))
            .toList(),
        pod -> PodEdits.apply(client, pod, Decision.Action.RELEASE));
  }

  /** The cache may simply not have the job yet. */
  private boolean isGone(Owner owner) {
    return owner.name().isEmpty()
        || cache.current(client, owner.namespace(), owner.name(), owner.uid()).isEmpty();
  }

  private record Owner(String namespace, String name, String uid) {
    static Owner of(CachedPod pod) {
      return new Owner(pod.getMetadata().getNamespace(), pod.jobName(), pod.jobUid());
    }
  }
}
