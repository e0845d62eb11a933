package dev.rankwire.crds.kubeflow;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lists the fields of a spec that have no effect here, or another than under Kubeflow. */
final class IgnoredFields {
  private final List<String> notes = new ArrayList<>();

  private IgnoredFields() {}

  /** {@code tree} is what {@code spec} was read from. */
  static List<String> of(JsonNode tree, KubeflowSpec spec) {
    IgnoredFields idle = new IgnoredFields();
    idle.unknown("spec", tree, KubeflowSpec.class);
    idle.unknown("spec.runPolicy", tree.path("runPolicy"), KubeflowSpec.RunPolicy.class);
    idle.unknown(
        GangPolicy.FIELD,
        tree.at("/runPolicy/schedulingPolicy"),
        KubeflowSpec.SchedulingPolicy.class);
    for (Map.Entry<String, JsonNode> replicas : tree.path("mpiReplicaSpecs").properties()) {
      idle.replicas(replicas.getKey(), replicas.getValue());
    }
    if (!spec.sshAuthMountPath().equals(KubeflowSpec.ROOTS_KEYS)) {
      idle.notes.add("spec.sshAuthMountPath: no keys are mounted, because the job needs none.");
    }
    if (spec.launcherCreationPolicy().equals(KubeflowSpec.WAIT_FOR_WORKERS)) {
      idle.notes.add(
          "spec.launcherCreationPolicy: the launcher's pod is created with the workers. Its command waits until they run, but not for their readiness probes.");
    }
    return idle.notes;
  }

  private void replicas(String type, JsonNode replicas) {
    String field = KubeflowSpec.fieldOf(type);
    unknown(field, replicas, KubeflowSpec.Replicas.class);
    // The launcher's OnFailure is honoured: with backoffLimit, it is the job's own restart.
    if (type.equals(KubeflowSpec.WORKER)
        && replicas.path("restartPolicy").asText().equals("OnFailure")) {
      notes.add(field + ".restartPolicy: no worker restarts alone. The job restarts as a whole.");
    }
    if (!KubeflowSpec.textOr(replicas.at("/template/spec/restartPolicy").textValue(), "Never")
        .equals("Never")) {
      notes.add(
          field
              + ".template.spec.restartPolicy: is replaced by Never. The job restarts as a whole.");
    }
  }

  /** A later release of Kubeflow's CRD may have fields that this model lacks. */
  private void unknown(String field, JsonNode object, Class<? extends Record> model) {
    List<String> known =
        Stream.of(model.getRecordComponents()).map(RecordComponent::getName).toList();
    object.properties().stream()
        .map(Map.Entry::getKey)
        .filter(name -> !known.contains(name))
        .forEach(
            name -> notes.add(field + "." + name + ": is unknown to this version of Rankwire."));
  }
}
