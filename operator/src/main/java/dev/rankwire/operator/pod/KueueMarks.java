package dev.rankwire.operator.pod;

import dev.rankwire.crds.Reason;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Kueue's annotations and scheduling gates on the pods of an admitted job.
 *
 * <p>In a namespace with a default queue, Kueue's webhook would queue each pod a second time. It
 * does not for a pod that names a parent, but gates it, and leaves the gates to that parent.
 */
public final class KueueMarks {
  public static final String PREFIX = "kueue.x-k8s.io/";
  public static final String PARENT = PREFIX + "pod-suspending-parent";
  public static final String RANKWIRE = "rankwire.dev/mpijob";
  public static final String TOPOLOGY_GATE = PREFIX + "topology";
  public static final String REQUIRED_TOPOLOGY = PREFIX + "podset-required-topology";
  public static final String PREFERRED_TOPOLOGY = PREFIX + "podset-preferred-topology";
  public static final String UNCONSTRAINED_TOPOLOGY = PREFIX + "podset-unconstrained-topology";

  private static final String ADMISSION_GATE = PREFIX + "admission";

  private KueueMarks() {}

  /** The topology gate of a pod that has a place assigned is Kueue's to remove. */
  public static List<String> gatesToRemove(Pod pod) {
    if (!isAdmitted(pod)) {
      return List.of();
    }
    return gatesOf(pod)
        .filter(
            gate ->
                gate.equals(ADMISSION_GATE)
                    || (gate.equals(TOPOLOGY_GATE) && !asksForTopology(pod)))
        .toList();
  }

  public static boolean asksForTopology(Pod pod) {
    return Stream.of(REQUIRED_TOPOLOGY, PREFERRED_TOPOLOGY, UNCONSTRAINED_TOPOLOGY)
        .anyMatch(pod.getMetadata().getAnnotations()::containsKey);
  }

  /** What a pod waits for that is reported as gated. Empty if that is someone else's gate. */
  static Optional<StatusReason> obstacle(Pod pod) {
    if (!gatesToRemove(pod).isEmpty()) {
      return Optional.of(new StatusReason(Reason.Admitted, "still has Kueue's scheduling gate"));
    }
    return isAdmitted(pod) && gatesOf(pod).allMatch(TOPOLOGY_GATE::equals)
        ? Optional.of(new StatusReason(Reason.Scheduling, "waits for its node"))
        : Optional.empty();
  }

  private static boolean isAdmitted(Pod pod) {
    return RANKWIRE.equals(pod.getMetadata().getAnnotations().get(PARENT));
  }

  private static Stream<String> gatesOf(Pod pod) {
    return pod.getSpec().getSchedulingGates().stream().map(PodSchedulingGate::getName);
  }
}
