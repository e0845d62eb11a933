package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.RdmaMode;
import dev.rankwire.operator.pod.RdmaAttachment;
import io.fabric8.kubernetes.api.model.Node;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code spec.rdma.mode}: whether a new attempt's pods ask for RDMA devices, and if not, why. */
record RdmaChoice(boolean attach, List<String> warnings) {

  /** The device plugin sets it wherever it finds a rail, whichever pool offers that. */
  private static final String RAILS_LABEL = "rankwire.dev/rdma.rails";

  static RdmaChoice of(Observation seen) {
    RdmaMode mode = seen.job().rdma().mode();
    if (mode != RdmaMode.Preferred) {
      return new RdmaChoice(mode == RdmaMode.Required, List.of());
    }
    Capacity capacity = Capacity.of(seen, true);
    if (capacity.holdsJob()) {
      return new RdmaChoice(true, List.of());
    }
    if (seen.job().podCount() == 1 || !expectsRdma(seen)) {
      // Nothing falls back: one pod's ranks share memory, and TCP is all that such a cluster has.
      return new RdmaChoice(false, List.of());
    }
    // Ranks that may have devices of their own find out, and report, by themselves.
    boolean undecided =
        seen.job().roles().stream()
            .anyMatch(role -> RdmaAttachment.mayBringOwnDevices(role.template().getSpec()));
    return new RdmaChoice(
        false,
        undecided
            ? List.of()
            : List.of("using TCP instead of RDMA: the job " + capacity.describe(capacity.fit())));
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
