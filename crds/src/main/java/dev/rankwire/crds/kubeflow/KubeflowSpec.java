package dev.rankwire.crds.kubeflow;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.job.Binding;
import dev.rankwire.crds.job.KindRules;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The spec of a Kubeflow job. The accessors apply Kubeflow's defaults. A field that Kubeflow's
 * schema leaves as free text is free text here too, so that both CRDs accept the same manifests.
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record KubeflowSpec(
    @JsonPropertyDescription("Each worker's slots in the host file.") @Default("1")
        @Nullable Integer slotsPerWorker,
    @JsonPropertyDescription("Puts the launcher in the host file too.") @Default("false")
        @Nullable Boolean runLauncherAsWorker,
    @JsonPropertyDescription("When the job runs, restarts and is cleared away.")
        @Nullable RunPolicy runPolicy,
    @JsonPropertyDescription("The pods, under the keys Launcher and Worker.") @Required
        @Nullable Map<String, Replicas> mpiReplicaSpecs,
    @JsonPropertyDescription("Where Kubeflow puts SSH keys. Rankwire needs none.")
        @Default(KubeflowSpec.ROOTS_KEYS)
        @Nullable String sshAuthMountPath,
    @JsonPropertyDescription("AtStartup or WaitForWorkersReady.") @Default(KubeflowSpec.AT_STARTUP)
        @Nullable String launcherCreationPolicy,
    @JsonPropertyDescription("Chooses the host file's format.") @Default("OpenMPI")
        @Nullable Implementation mpiImplementation) {

  public static final String LAUNCHER = "Launcher";
  public static final String WORKER = "Worker";
  static final String ROOTS_KEYS = "/root/.ssh";
  static final String AT_STARTUP = "AtStartup";
  static final String WAIT_FOR_WORKERS = "WaitForWorkersReady";

  /** The constants are spelt as in a manifest. */
  public enum Implementation {
    OpenMPI,
    Intel,
    MPICH
  }

  /** The launcher, or the workers. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Replicas(
      @JsonPropertyDescription("How many pods. There is always one launcher.")
          @Nullable Integer replicas,
      @JsonPropertyDescription("Never or OnFailure. The job restarts as a whole under either.")
          @Nullable String restartPolicy,
      @JsonPropertyDescription("An ordinary pod template.")
          @SchemaFrom(type = PodTemplateSpec.class)
          @Nullable JsonNode template) {}

  /** {@code spec.runPolicy}. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record RunPolicy(
      @JsonPropertyDescription("Which workers go when the job ends: None, Running or All.")
          @Nullable String cleanPodPolicy,
      @JsonPropertyDescription("Removes a finished job's pods after this time. The MPIJob stays.")
          @Nullable Integer ttlSecondsAfterFinished,
      @JsonPropertyDescription("The longest time from the start, or from the last resumption.")
          @Nullable Long activeDeadlineSeconds,
      @JsonPropertyDescription("New attempts after the program's own failures. Default: 6.")
          @Nullable Integer backoffLimit,
      @JsonPropertyDescription("The fields of the gang scheduler's PodGroup.")
          @Nullable SchedulingPolicy schedulingPolicy,
      @JsonPropertyDescription("While true, the job has no pods.") @Default("false")
          @Nullable Boolean suspend,
      @JsonPropertyDescription(
              "Any value but kubeflow.org/mpi-operator makes Rankwire leave the job alone.")
          @Nullable String managedBy) {

    static final RunPolicy UNSET = new RunPolicy(null, null, null, null, null, null, null);

    /** That of a batch Job, as which Kubeflow runs the launcher. */
    private static final int DEFAULT_BACKOFF_LIMIT = 6;

    @Override
    public String cleanPodPolicy() {
      return textOr(cleanPodPolicy, KindRules.CleanPods.None.name());
    }

    @Override
    public Integer backoffLimit() {
      return requireNonNullElse(backoffLimit, DEFAULT_BACKOFF_LIMIT);
    }

    @Override
    public Boolean suspend() {
      return requireNonNullElse(suspend, false);
    }
  }

  /** {@code spec.runPolicy.schedulingPolicy}. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record SchedulingPolicy(
      @JsonPropertyDescription("The PodGroup's minMember.") @Nullable Integer minAvailable,
      @JsonPropertyDescription("Volcano's queue.") @Nullable String queue,
      @JsonPropertyDescription("The PodGroup's minResources.")
          @Nullable Map<String, IntOrString> minResources,
      @JsonPropertyDescription("The priority class of Volcano's PodGroup.")
          @Nullable String priorityClass,
      @JsonPropertyDescription("How long scheduler-plugins waits for the whole group.")
          @Nullable Integer scheduleTimeoutSeconds) {}

  /**
   * Reads and checks a job's spec.
   *
   * @throws InvalidJobException if the job cannot be run
   */
  public static KubeflowSpec of(KubeflowJob job) {
    if (job.getSpec() == null || !job.getSpec().isObject()) {
      throw new InvalidJobException("spec: is required");
    }
    KubeflowSpec spec = Binding.of(job.getSpec(), KubeflowSpec.class, "spec");
    Validation.check(job.getMetadata(), spec);
    return spec;
  }

  /** The path of the launcher's or the workers' fields, for messages. */
  public static String fieldOf(String replicaType) {
    return "spec.mpiReplicaSpecs." + replicaType;
  }

  @Override
  public Integer slotsPerWorker() {
    return requireNonNullElse(slotsPerWorker, 1);
  }

  @Override
  public Boolean runLauncherAsWorker() {
    return requireNonNullElse(runLauncherAsWorker, false);
  }

  @Override
  public RunPolicy runPolicy() {
    return requireNonNullElse(runPolicy, RunPolicy.UNSET);
  }

  @Override
  public Map<String, Replicas> mpiReplicaSpecs() {
    return requireNonNullElse(mpiReplicaSpecs, Map.of());
  }

  @Override
  public String sshAuthMountPath() {
    return textOr(sshAuthMountPath, ROOTS_KEYS);
  }

  @Override
  public String launcherCreationPolicy() {
    return textOr(launcherCreationPolicy, AT_STARTUP);
  }

  @Override
  public Implementation mpiImplementation() {
    return requireNonNullElse(mpiImplementation, Implementation.OpenMPI);
  }

  public int workers() {
    Replicas workers = mpiReplicaSpecs().get(WORKER);
    return workers == null ? 0 : requireNonNullElse(workers.replicas(), 0);
  }

  /** Whether ranks run in the launcher's pod, as they must in a job with no workers. */
  public boolean launcherHasSlots() {
    return runLauncherAsWorker() || workers() == 0;
  }

  /** A new copy of the launcher's or the workers' template, with at least one container. */
  PodTemplateSpec template(String replicaType) {
    Replicas replicas = mpiReplicaSpecs().get(replicaType);
    String field = fieldOf(replicaType) + ".template";
    JsonNode tree = replicas == null ? null : replicas.template();
    if (tree == null || tree.at("/spec/containers").isEmpty()) {
      throw new InvalidJobException(field + ".spec.containers: needs at least one container");
    }
    return Binding.template(tree, field);
  }

  /** Go's clients send an empty string for a field that they have not set. */
  static String textOr(@Nullable String text, String fallback) {
    return text == null || text.isEmpty() ? fallback : text;
  }
}
