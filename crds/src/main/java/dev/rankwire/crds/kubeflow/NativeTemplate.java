package dev.rankwire.crds.kubeflow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.job.Binding;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Probe;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Folds the launcher's template into the workers', since all pods of a native job are alike. Pod 0
 * runs the launcher's command, so what that command needs is taken along where it can be.
 */
final class NativeTemplate {
  private static final String MAIN = "/spec/containers/0";
  private static final List<String> PROBES =
      List.of("startupProbe", "readinessProbe", "livenessProbe");

  /**
   * Lists that are joined, by the field that identifies an item; the empty name is the whole item.
   */
  private static final Map<String, String> JOINED =
      Map.of(
          "env",
          "name",
          "envFrom",
          "",
          "volumeMounts",
          "mountPath",
          "volumes",
          "name",
          "imagePullSecrets",
          "name");

  /** Fields that the launcher's command depends on, taken if the workers have none. */
  private static final Set<String> ADOPTED = Set.of("workingDir", "serviceAccountName");

  private static final Set<String> SETTLED =
      Set.of("name", "command", "args", "containers", "restartPolicy");

  private final List<String> notes;

  private NativeTemplate(List<String> notes) {
    this.notes = notes;
  }

  /** What is lost is added to {@code notes}. {@code replicas} is {@code spec.mpiReplicaSpecs}. */
  static ObjectNode of(JsonNode replicas, KubeflowSpec spec, List<String> notes) {
    ObjectNode launcher = replicas.path(KubeflowSpec.LAUNCHER).path("template").deepCopy();
    if (spec.workers() == 0) {
      return launcher;
    }
    ObjectNode template = replicas.path(KubeflowSpec.WORKER).path("template").deepCopy();
    NativeTemplate fold = new NativeTemplate(notes);
    ObjectNode main = template.withObject(MAIN);
    fold.dropSshd(main, spec.template(KubeflowSpec.WORKER).getSpec().getContainers().getFirst());
    for (String field : List.of("command", "args")) {
      if (launcher.at(MAIN).has(field)) {
        main.set(field, launcher.at(MAIN).get(field));
      }
    }
    String path = KubeflowSpec.fieldOf(KubeflowSpec.LAUNCHER) + ".template.";
    fold.merge(path + "spec.containers[0].", launcher.at(MAIN), main);
    fold.merge(path + "spec.", launcher.path("spec"), template.withObject("/spec"));
    for (String field : List.of("labels", "annotations")) {
      fold.noteIfLost(
          path + "metadata." + field,
          launcher.at("/metadata/" + field),
          template.at("/metadata/" + field));
    }
    if (launcher.at("/spec/containers").size() > 1) {
      notes.add(path + "spec.containers: the launcher's other containers are left out.");
    }
    return template;
  }

  private void dropSshd(ObjectNode main, Container worker) {
    String path = KubeflowSpec.fieldOf(KubeflowSpec.WORKER) + ".template.spec.containers[0].";
    if (!SshSetup.onlyRunsSshd(worker)) {
      notes.add(
          path
              + "command: is left out, because a native job runs only the launcher's. Move any set-up"
              + " in it to an init container: "
              + SshSetup.script(worker).strip().replace('\n', ' '));
    }
    main.remove(List.of("command", "args"));
    for (String field : PROBES) {
      if (main.has(field)) {
        Probe probe = Binding.of(main.get(field), Probe.class, path + field);
        if (SshSetup.probedSshPort(worker, probe).isPresent()
            || SshSetup.looksForSshd(worker, probe)) {
          main.remove(field);
          notes.add(path + field + ": is left out, because it looks for sshd and none runs.");
        }
      }
    }
  }

  private void merge(String path, JsonNode launcher, ObjectNode worker) {
    for (Map.Entry<String, JsonNode> field : launcher.properties()) {
      String name = field.getKey();
      String key = JOINED.get(name);
      if (key != null) {
        join(path + name, field.getValue(), worker.withArrayProperty(name), key);
      } else if (ADOPTED.contains(name) && !worker.has(name)) {
        worker.set(name, field.getValue());
      } else if (!SETTLED.contains(name)) {
        noteIfLost(path + name, field.getValue(), worker.path(name));
      }
    }
  }

  private void join(String path, JsonNode launcher, ArrayNode worker, String key) {
    Function<JsonNode, JsonNode> identity = item -> key.isEmpty() ? item : item.path(key);
    for (JsonNode item : launcher) {
      worker
          .valueStream()
          .filter(other -> identity.apply(other).equals(identity.apply(item)))
          .findFirst()
          .ifPresentOrElse(
              other -> noteIfLost(path + "[" + identity.apply(item).asText() + "]", item, other),
              () -> worker.add(item));
    }
  }

  private void noteIfLost(String field, JsonNode launcher, JsonNode worker) {
    if (!launcher.isMissingNode() && !launcher.equals(worker)) {
      notes.add(
          field
              + ": is left out, because it differs from the workers' and all pods are now alike.");
    }
  }
}
