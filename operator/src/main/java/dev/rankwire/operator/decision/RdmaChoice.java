package dev.rankwire.operator.decision;

import dev.rankwire.crds.RdmaMode;
import dev.rankwire.operator.pod.RdmaAttachment;
import java.util.List;

/** {@code spec.rdma.mode}: whether a new attempt's pods ask for RDMA devices, and if not, why. */
record RdmaChoice(boolean attach, List<String> warnings) {

  static RdmaChoice of(Observation seen) {
    RdmaMode mode = seen.job().rdma().mode();
    if (mode != RdmaMode.Preferred) {
      return new RdmaChoice(mode == RdmaMode.Required, List.of());
    }
    Capacity capacity = Capacity.of(seen, true);
    if (capacity.holdsJob()) {
      return new RdmaChoice(true, List.of());
    }
    if (seen.job().podCount() == 1) {
      // Its ranks share memory, so nothing falls back.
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
}
