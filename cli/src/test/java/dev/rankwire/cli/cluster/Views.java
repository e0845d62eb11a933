package dev.rankwire.cli.cluster;

import dev.rankwire.crds.MpiJob;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;

/** Jobs and pods for tests, written as YAML. */
public final class Views {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private Views() {}

  /** A job of one pod with two ranks, with these fields in its status. */
  public static JobView job(String status, Pod... pods) {
    String job =
        "apiVersion: rankwire.dev/v1\nkind: MPIJob\nmetadata: {name: heat, generation: 1}\nspec: {ranksPerPod: 2}\n";
    return JobView.of(
        YAML.unmarshal(job + "status: {observedGeneration: 1, " + status + "}", MpiJob.class),
        List.of(pods));
  }

  /** A pod on a node, whose container is in this state. */
  public static Pod pod(int attempt, String state) {
    return YAML.unmarshal(
        """
        metadata: {name: heat-0, labels: {rankwire.dev/index: "0", rankwire.dev/attempt: "%d"}}
        spec: {nodeName: n1, containers: [{name: main}]}
        status: {containerStatuses: [{name: main, state: {%s}}]}
        """
            .formatted(attempt, state),
        Pod.class);
  }
}
