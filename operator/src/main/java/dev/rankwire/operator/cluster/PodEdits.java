package dev.rankwire.operator.cluster;

import dev.rankwire.operator.decision.Decision;
import dev.rankwire.operator.pod.PodMarks;
import dev.rankwire.operator.pod.PodReading;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.stream.Collectors;

/** The requests that change an existing pod. A pod that is already gone needs none. */
final class PodEdits {
  private static final PatchContext STRATEGIC = PatchContext.of(PatchType.STRATEGIC_MERGE);

  /** With the pod's UID, which cannot change, the patch fails on a later pod of the same name. */
  private static final String RELEASE =
      "{\"metadata\":{\"uid\":\"%s\",\"$deleteFromPrimitiveList/finalizers\":[\""
          + PodMarks.FINALIZER
          + "\"]}}";

  /** A deadline that has passed makes the kubelet stop the containers and keep the pod. */
  private static final String STOP =
      "{\"spec\":{\"activeDeadlineSeconds\":" + PodReading.STOP_DEADLINE_SECONDS + "}}";

  private PodEdits() {}

  static void apply(KubernetesClient client, CachedPod pod, Decision.Action action) {
    // Given only a name, the client would read the pod before it patches it.
    Pod named = new Pod();
    named.setMetadata(pod.getMetadata());
    PodResource resource = client.pods().resource(named);
    Requests.ignoring(
        Requests.NOT_FOUND,
        switch (action) {
          case STOP -> () -> resource.patch(STRATEGIC, STOP);
          case RELEASE ->
              () -> resource.patch(STRATEGIC, RELEASE.formatted(pod.getMetadata().getUid()));
          case UNGATE -> () -> resource.patch(STRATEGIC, withoutGates(pod));
          case DELETE -> resource::delete;
          case FORCE_DELETE -> () -> resource.withGracePeriod(0).delete();
        });
  }

  private static String withoutGates(CachedPod pod) {
    return pod.gatesToRemove().stream()
        .map(gate -> "{\"$patch\":\"delete\",\"name\":\"" + gate + "\"}")
        .collect(Collectors.joining(",", "{\"spec\":{\"schedulingGates\":[", "]}}"));
  }
}
