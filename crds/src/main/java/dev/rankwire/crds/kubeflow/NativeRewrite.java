package dev.rankwire.crds.kubeflow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.crds.job.Binding;
import dev.rankwire.crds.job.KindRules;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rewrites a Kubeflow job as one of Rankwire's own, with a direct launch where that is the same.
 */
public final class NativeRewrite {
  private static final String POLICY = "spec.runPolicy.";

  private final JsonNode source;
  private final KubeflowJob job = new KubeflowJob();
  private final KubeflowSpec spec;
  private final List<String> notes;

  private NativeRewrite(JsonNode source, List<String> notes) {
    this.source = source;
    this.notes = notes;
    job.setMetadata(Binding.of(source.path("metadata"), ObjectMeta.class, "metadata"));
    job.setSpec(source.path("spec"));
    if (job.getMetadata().getName() == null && job.getMetadata().getGenerateName() == null) {
      throw new InvalidJobException("metadata.name: is required");
    }
    spec = KubeflowSpec.of(job);
  }

  /**
   * Rewrites an object that fits the CRD's schema, and adds what is lost to {@code notes}.
   *
   * @throws InvalidJobException if the job could not be run as it is either
   */
  public static ObjectNode of(JsonNode source, List<String> notes) {
    return new NativeRewrite(source, notes).rewrite();
  }

  private ObjectNode rewrite() {
    ObjectNode result = JsonNodeFactory.instance.objectNode();
    result.put("apiVersion", MpiJob.API_VERSION).put("kind", MpiJob.KIND);
    result.set("metadata", metadata());
    ObjectNode fields = result.putObject("spec");
    fields.put("launch", MpiJobSpec.Launch.Mpirun.name());
    int pods = spec.workers() + (spec.launcherHasSlots() ? 1 : 0);
    fields.put("pods", pods);
    fields.put("ranksPerPod", spec.slotsPerWorker());
    runPolicy(fields);
    ObjectNode template = NativeTemplate.of(source.at("/spec/mpiReplicaSpecs"), spec, notes);
    obstacleToDirectLaunch(template, pods)
        .ifPresentOrElse(
            obstacle -> notes.add("spec.launch: is Mpirun, because " + obstacle + "."),
            () -> fields.remove("launch"));
    gang(fields, template);
    fields.set("template", template);
    notes.addAll(IgnoredFields.of(job.getSpec(), spec));
    noteHabits(template.toString());
    return result;
  }

  /** With none, the template's command has become the program itself. */
  private Optional<String> obstacleToDirectLaunch(ObjectNode template, int pods) {
    if (spec.mpiImplementation() == KubeflowSpec.Implementation.Intel) {
      return Optional.of("Intel MPI has not been tested with a direct launch");
    }
    return MpirunLine.makeDirect(
        template.withObject("/spec/containers/0"), pods, spec.slotsPerWorker());
  }

  /** Without what the API server added to a job that was read back from it. */
  private ObjectNode metadata() {
    ObjectNode metadata = source.path("metadata").deepCopy();
    metadata.retain("name", "generateName", "namespace", "labels", "annotations");
    if (metadata.get("annotations") instanceof ObjectNode annotations) {
      annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    }
    return metadata;
  }

  private void runPolicy(ObjectNode fields) {
    KubeflowSpec.RunPolicy policy = spec.runPolicy();
    fields.put("backoffLimit", policy.backoffLimit());
    if (policy.activeDeadlineSeconds() != null) {
      fields.put("activeDeadlineSeconds", policy.activeDeadlineSeconds());
    }
    if (policy.ttlSecondsAfterFinished() != null) {
      fields.put("podRetentionSeconds", policy.ttlSecondsAfterFinished());
    }
    if (policy.suspend() && job.getMetadata().getLabels().containsKey(PodLabels.KUEUE_QUEUE)) {
      notes.add(
          POLICY
              + "suspend: is left out, because a native job waits for Kueue and needs no such field.");
    } else if (policy.suspend()) {
      fields.put("suspend", true);
    }
    if (policy.cleanPodPolicy().equals(KindRules.CleanPods.All.name())) {
      notes.add(
          POLICY
              + "cleanPodPolicy: all pods stop with the job, and stay until podRetentionSeconds.");
    }
    if (job.managedElsewhere()) {
      notes.add(POLICY + "managedBy: is left out. Rankwire's operator runs every native job.");
    }
  }

  /** Kubeflow's operator is told its gang scheduler by a flag, so only the job's hints are left. */
  private void gang(ObjectNode fields, ObjectNode template) {
    JsonNode policy = source.at("/spec/runPolicy/schedulingPolicy");
    String queue =
        KubeflowSpec.textOr(
            policy.path("queue").textValue(),
            job.getMetadata().getAnnotations().getOrDefault(PodLabels.VOLCANO_QUEUE, ""));
    if (!queue.isEmpty()) {
      template.withObject("/metadata/annotations").put(PodLabels.VOLCANO_QUEUE, queue);
    }
    if (!queue.isEmpty() || template.at("/spec/schedulerName").asText().equals("volcano")) {
      fields.putObject("scheduling").put("gang", SchedulingSpec.Gang.Volcano.name());
    }
    policy.properties().stream()
        .map(Map.Entry::getKey)
        .filter(name -> !name.equals("queue"))
        .forEach(
            name ->
                notes.add(
                    GangPolicy.FIELD
                        + "."
                        + name
                        + ": is left out. With spec.scheduling.gang, the PodGroup is made from the template, for all pods."));
  }

  private void noteHabits(String template) {
    if (Stream.of("-worker-", "-launcher")
        .anyMatch(suffix -> template.contains(job.getMetadata().getName() + suffix))) {
      notes.add(
          "the template names a pod, but a native job's pods have other names. Read $RANKWIRE_HOSTFILE.");
    }
    if (spec.mpiImplementation() != KubeflowSpec.Implementation.OpenMPI
        && template.contains("/etc/mpi/hostfile")) {
      notes.add(
          "spec.mpiImplementation: /etc/mpi/hostfile now has Open MPI's format. Give mpirun no host file, and it finds its own.");
    }
    for (String name :
        List.of("K_MPI_JOB_ROLE", "training.kubeflow.org/", "mpi-job-config", "ssh-auth")) {
      if (template.contains(name)) {
        notes.add("the template mentions " + name + ", which a native job does not provide.");
      }
    }
  }
}
