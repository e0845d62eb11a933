package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for. An absent field is null here; {@code JobDescription} has the defaults.
 *
 * <p>The template stays a JSON tree, so that one job whose template cannot be bound to Java types
 * fails alone instead of breaking the watch on all jobs.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(
    value =
        "has(self.runId) != has(oldSelf.runId) || (has(self.runId) && self.runId != oldSelf.runId)"
            + " || (self.pods == oldSelf.pods"
            + " && self.?minPods.orValue(self.pods) == oldSelf.?minPods.orValue(oldSelf.pods)"
            + " && self.ranksPerPod == oldSelf.ranksPerPod && self.launch == oldSelf.launch"
            + " && self.library == oldSelf.library"
            + " && self.template == oldSelf.template && self.rdma == oldSelf.rdma"
            + " && has(self.leaderTemplate) == has(oldSelf.leaderTemplate)"
            + " && (!has(self.leaderTemplate) || self.leaderTemplate == oldSelf.leaderTemplate)"
            + " && self.scheduling == oldSelf.scheduling)",
    message =
        "pods, minPods, ranksPerPod, launch, library, template, leaderTemplate, rdma and scheduling"
            + " can only change together with spec.runId, which starts a new run")
@ValidationRule(
    value = "!has(self.minPods) || self.minPods <= self.pods",
    message = MpiJobSpec.MIN_PODS_ABOVE_PODS)
@ValidationRule(
    value =
        "self.failurePolicy.restartStrategy != 'InPlace'"
            + " || (self.template.spec.containers.size() == 1"
            + " && (!has(self.leaderTemplate) || self.leaderTemplate.spec.containers.size() == 1))",
    message = MpiJobSpec.IN_PLACE_NEEDS_ONE_CONTAINER)
public record MpiJobSpec(
    @JsonPropertyDescription("How many pods run the job.") @Default("1") @Min(1) @Max(10_000)
        @Nullable Integer pods,
    @JsonPropertyDescription(
            "Makes the job elastic: each attempt takes as many pods as can be placed, from this"
                + " number up to pods.")
        @Min(1)
        @Max(10_000)
        @Nullable Integer minPods,
    @JsonPropertyDescription("Ranks in each pod. Rank = pod index * ranksPerPod + local rank.")
        @Default("1")
        @Min(1)
        @Max(1024)
        @Nullable Integer ranksPerPod,
    @JsonPropertyDescription(
            "An ordinary pod template. Its first container runs the ranks, and needs command, or"
                + " args alone for an image whose entrypoint ends by running its arguments. With no"
                + " image it gets the chart's distribution.image, which is enough for a Java program"
                + " on a volume.")
        @Required
        @SchemaFrom(type = PodTemplateSpec.class)
        @ValidationRule(value = MpiJobSpec.HAS_COMMAND, message = MpiJobSpec.NOTHING_TO_RUN)
        @Nullable JsonNode template,
    @JsonPropertyDescription(
            "The whole template of pod 0, in place of template: for a rank 0 that needs more memory,"
                + " for example. Pod 0 is one of pods, and runs ranksPerPod ranks like the others.")
        @SchemaFrom(type = PodTemplateSpec.class)
        @ValidationRule(value = MpiJobSpec.HAS_COMMAND, message = MpiJobSpec.LEADER_RUNS_NOTHING)
        @Nullable JsonNode leaderTemplate,
    @JsonPropertyDescription(
            "How ranks start. PMI: the command is one rank. Mpirun: it runs once, in pod 0, and"
                + " mpirun or rankwire mpiexec inside it reaches all pods.")
        @Default("PMI")
        @Nullable Launch launch,
    @JsonPropertyDescription(
            "The MPI library of a C, C++, Fortran or Python program. Image: its own. Rankwire: a"
                + " program built for MPICH, MVAPICH or Intel MPI uses Rankwire's runtime instead.")
        @Default("Image")
        @Nullable Library library,
    @JsonPropertyDescription("Whether and how the pods get RDMA devices.") @Default("{}")
        @Nullable RdmaSpec rdma,
    @JsonPropertyDescription(
            "While true, the job runs no pods. Resuming starts a new attempt and counts no restart.")
        @Default("false")
        @Nullable Boolean suspend,
    @JsonPropertyDescription("Changing it permits other edits, and starts exactly one new run.")
        @Nullable IntOrString runId,
    @JsonPropertyDescription("New attempts after the program's own failures.")
        @Default("0")
        @Min(0)
        @Max(1_000_000)
        @Nullable Integer backoffLimit,
    @JsonPropertyDescription("What follows a disruption or a particular exit code.") @Default("{}")
        @Nullable FailurePolicySpec failurePolicy,
    @JsonPropertyDescription(
            "The longest time from all pods placed until all ranks started. Running out counts"
                + " against backoffLimit.")
        @Default("" + MpiJobSpec.DEFAULT_STARTUP_SECONDS)
        @Min(1)
        @Max(MpiJobSpec.MAX_SECONDS)
        @Nullable Integer startupTimeoutSeconds,
    @JsonPropertyDescription(
            "The longest time for the whole run, less time suspended. Running out fails the job.")
        @Min(1)
        @Max(MpiJobSpec.MAX_SECONDS)
        @Nullable Integer activeDeadlineSeconds,
    @JsonPropertyDescription(
            "Removes a finished job's pods after this time. The MPIJob stays. The default is the"
                + " chart's jobs.podRetentionSeconds, or else never.")
        @Min(0)
        @Max(MpiJobSpec.MAX_SECONDS)
        @Nullable Integer podRetentionSeconds,
    @JsonPropertyDescription(
            "Deletes the finished job after this time, with its pods and logs. A GitOps tool would"
                + " create it anew, and so run it again: with one, use podRetentionSeconds.")
        @Min(0)
        @Max(MpiJobSpec.MAX_SECONDS)
        @Nullable Integer ttlSecondsAfterFinished,
    @JsonPropertyDescription("Where the pods go, relative to each other.") @Default("{}")
        @Nullable SchedulingSpec scheduling) {

  public static final int DEFAULT_STARTUP_SECONDS = 1800;
  public static final String NOTHING_TO_RUN =
      "nothing to run: set spec.template.spec.containers[0].command, or args for an image whose"
          + " entrypoint runs its arguments";

  public static final String MIN_PODS_ABOVE_PODS =
      "spec.minPods must not be above spec.pods, which is the most that the job gets";
  public static final String IN_PLACE_NEEDS_ONE_CONTAINER =
      "restartStrategy: InPlace can restart only the ranks' container. Make the template's other"
          + " containers native sidecars (initContainers with restartPolicy: Always), or use Recreate";
  public static final String LEADER_RUNS_NOTHING =
      "pod 0 has nothing to run: spec.leaderTemplate replaces the whole template, so set"
          + " spec.leaderTemplate.spec.containers[0].command or args too";

  public static final String TTL_UNDER_GITOPS =
      "spec.ttlSecondsAfterFinished deletes the finished job, so a GitOps tool would create it anew"
          + " and run it again. With such a tool, use spec.podRetentionSeconds.";

  static final String HAS_COMMAND =
      "has(self.spec) && has(self.spec.containers) && self.spec.containers.size() > 0"
          + " && (self.spec.containers[0].?command.orValue([]).size() > 0"
          + " || self.spec.containers[0].?args.orValue([]).size() > 0)";

  static final int MAX_SECONDS = Integer.MAX_VALUE;

  /** How the container's command becomes ranks. */
  public enum Launch {
    PMI,
    Mpirun
  }

  /** Whose {@code libmpi} a native program gets. */
  public enum Library {
    Image,
    Rankwire
  }
}
