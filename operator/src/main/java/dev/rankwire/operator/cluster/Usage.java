package dev.rankwire.operator.cluster;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * What the cache holds of each namespace.
 *
 * @param jobs how many are in each phase
 * @param cores the CPU requests of the jobs' pods that have a node and have not finished
 */
public record Usage(Map<String, Map<Phase, Long>> jobs, Map<String, Double> cores) {
  public static Usage of(ClusterCache cache) {
    Usage usage = new Usage(new HashMap<>(), new HashMap<>());
    cache.jobs().forEach(job -> usage.add(job, cache));
    return usage;
  }

  private void add(CachedJob job, ClusterCache cache) {
    MpiJobStatus status = job.status();
    if (status != null && status.phase() != null) {
      String namespace = job.getMetadata().getNamespace();
      jobs.computeIfAbsent(namespace, _ -> new EnumMap<>(Phase.class))
          .merge(status.phase(), 1L, Long::sum);
      for (CachedPod pod : cache.podsOf(job.getMetadata())) {
        cores.merge(namespace, pod.heldCores(), Double::sum);
      }
    }
  }
}
