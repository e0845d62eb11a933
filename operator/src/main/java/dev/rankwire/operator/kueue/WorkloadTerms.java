package dev.rankwire.operator.kueue;

import org.jspecify.annotations.Nullable;

/**
 * All that went into a Workload and can change within a run. The Workload keeps it in an
 * annotation, so that it is rewritten when the job's wishes change, and not when an admin edits it.
 *
 * @param rdma whether the pod sets ask for the resources of {@code spec.rdma}
 * @param topologyAware whether the queue assigns each pod its place
 */
public record WorkloadTerms(
    String queue,
    @Nullable String priorityClass,
    @Nullable String maxSeconds,
    boolean rdma,
    boolean topologyAware) {
  static final String ANNOTATION = "rankwire.dev/terms";

  public static WorkloadTerms of(QueueRequest request, QueueOffer offer, boolean rdma) {
    return new WorkloadTerms(
        request.queue(),
        request.priorityClass(),
        request.maxSeconds(),
        rdma,
        offer.topologyAware());
  }
}
