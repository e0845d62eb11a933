package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.RdmaMode;
import dev.rankwire.operator.kueue.JobWorkload;
import dev.rankwire.operator.kueue.QueueRequest;
import dev.rankwire.operator.pod.RdmaAttachment;
import io.fabric8.kubernetes.api.model.Node;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** {@code spec.rdma.mode}: whether a new attempt's pods ask for RDMA devices, and if not, why. */
record RdmaChoice(boolean attach, List<String> warnings) {

  /** The device plugin sets it wherever it finds a rail, whichever pool offers that. */
  private static final String RAILS_LABEL = "rankwire.dev/rdma.rails";

  static RdmaChoice of(Observation seen) {
    RdmaMode mode = seen.job().rdma().mode();
    if (mode != RdmaMode.Preferred) {
      return new RdmaChoice(mode == RdmaMode.Required, List.of());
    }
    if (seen.job().podCount() == 1) {
      // Its ranks share memory.
      return new RdmaChoice(false, List.of());
    }
    Capacity capacity = Capacity.of(seen, seen.job().smallest(), true);
    Optional<String> lack =
        capacity.holdsJob()
            ? lackedByQueue(seen)
            : Optional.of("the job " + capacity.describe(capacity.fit()));
    if (lack.isEmpty()) {
      return new RdmaChoice(true, List.of());
    }
    if (!expectsRdma(seen)) {
      // Nothing falls back: TCP is all that such a cluster has.
      return new RdmaChoice(false, List.of());
    }
    // Ranks that may have devices of their own find out, and report, by themselves.
    boolean undecided =
        seen.job().roles().stream()
            .anyMatch(role -> RdmaAttachment.mayBringOwnDevices(role.template().getSpec()));
    return new RdmaChoice(
        false, undecided ? List.of() : List.of("using TCP instead of RDMA: " + lack.get()));
  }

  /** Kueue never admits a job that asks for more than its queue has. */
  private static Optional<String> lackedByQueue(Observation seen) {
    QueueRequest request = seen.queue().request();
    if (request == null) {
      return Optional.empty();
    }
    Map<String, Long> wanted =
        requireNonNullElse(seen.job().rdmaOr(seen.cluster().rdmaDefaults()).resources(), Map.of());
    JobWorkload workload = seen.queue().workload();
    boolean has =
        (workload != null && workload.state().hasQuota())
            ? (workload.terms() != null && workload.terms().rdma())
            : wanted.entrySet().stream()
                .allMatch(
                    each ->
                        seen.queue()
                            .offer()
                            .has(each.getKey(), each.getValue() * seen.job().minPodCount()));
    return has
        ? Optional.empty()
        : Optional.of(
            "queue %s has not given the job %s"
                .formatted(request.queue(), String.join(", ", new TreeSet<>(wanted.keySet()))));
  }

  /** Whether the job names RDMA resources of its own, or some node has a device, healthy or not. */
  private static boolean expectsRdma(Observation seen) {
    Map<String, Long> usual =
        requireNonNullElse(seen.cluster().rdmaDefaults().resources(), Map.of());
    return !requireNonNullElse(seen.job().rdma().resources(), Map.of()).isEmpty()
        || seen.cluster().nodes().stream().anyMatch(node -> hasDevice(node, usual.keySet()));
  }

  private static boolean hasDevice(Node node, Set<String> resources) {
    return node.getMetadata().getLabels().containsKey(RAILS_LABEL)
        || (node.getStatus() != null
            && !Collections.disjoint(node.getStatus().getAllocatable().keySet(), resources));
  }
}
