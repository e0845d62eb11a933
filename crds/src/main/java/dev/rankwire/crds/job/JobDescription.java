package dev.rankwire.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.MpiJobSpec.Launch;
import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.SchedulingSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as a list of roles. Pod indices run through the roles in order.
 *
 * @param kubeflow what its pods need to look like Kubeflow's, or null for a native job
 */
public record JobDescription(
    String name,
    List<Role> roles,
    Launch launch,
    RdmaSpec rdma,
    SchedulingSpec scheduling,
    Lifecycle lifecycle,
    FieldPaths fields,
    KindRules rules,
    @Nullable KubeflowTraits kubeflow) {

  /**
   * Translates a job that fits the CRD's schema.
   *
   * @throws InvalidJobException if it breaks a rule that the schema's types cannot express
   */
  public static JobDescription of(MpiJob job) {
    String name = job.getMetadata().getName();
    if (name.length() > MpiJob.MAX_NAME_LENGTH) {
      throw new InvalidJobException(MpiJob.NAME_TOO_LONG);
    }
    MpiJobSpec spec = job.getSpec();
    PodTemplateSpec template = bind(spec.template());
    Role ranks =
        new Role(
            "ranks",
            requireNonNullElse(spec.pods(), 1),
            requireNonNullElse(spec.ranksPerPod(), 1),
            template);
    if (template.getSpec() == null
        || template.getSpec().getContainers().isEmpty()
        || ranks.commandLine().isEmpty()) {
      throw new InvalidJobException(MpiJobSpec.NOTHING_TO_RUN);
    }
    if (requireNonNullElse(spec.minPods(), 1) > requireNonNullElse(spec.pods(), 1)) {
      throw new InvalidJobException(MpiJobSpec.MIN_PODS_ABOVE_PODS);
    }
    JobDescription described = withRoles(job, List.of(ranks));
    if (described.lifecycle().restartsInPlace() && !described.otherContainers().isEmpty()) {
      throw new InvalidJobException(MpiJobSpec.IN_PLACE_NEEDS_ONE_CONTAINER);
    }
    return described;
  }

  /** All but the pods, which is enough to report on a job that {@link #of} refuses. */
  public static JobDescription withoutRoles(MpiJob job) {
    return withRoles(job, List.of());
  }

  private static JobDescription withRoles(MpiJob job, List<Role> roles) {
    MpiJobSpec spec = job.getSpec();
    return new JobDescription(
        job.getMetadata().getName(),
        roles,
        requireNonNullElse(spec.launch(), Launch.PMI),
        requireNonNullElse(spec.rdma(), RdmaSpec.UNSET),
        requireNonNullElse(spec.scheduling(), SchedulingSpec.UNSET),
        Lifecycle.of(spec),
        FieldPaths.NATIVE,
        KindRules.NATIVE,
        null);
  }

  public int podCount() {
    return roles.stream().mapToInt(Role::pods).sum();
  }

  /** The fewest pods that an attempt may have. */
  public int minPodCount() {
    return Math.min(podCount(), requireNonNullElse(lifecycle.minPods(), Integer.MAX_VALUE));
  }

  public JobDescription smallest() {
    return withPods(minPodCount());
  }

  /** The same job without the pods whose index is {@code count} or more. */
  public JobDescription withPods(int count) {
    if (count >= podCount()) {
      return this;
    }
    List<Role> cut = new ArrayList<>();
    int left = count;
    for (Role role : roles) {
      int pods = Math.min(left, role.pods());
      if (pods > 0) {
        cut.add(new Role(role.name(), pods, role.ranksPerPod(), role.template()));
      }
      left -= pods;
    }
    return new JobDescription(
        name, List.copyOf(cut), launch, rdma, scheduling, lifecycle, fields, rules, kubeflow);
  }

  public int rankCount() {
    return roles.stream().mapToInt(role -> role.pods() * role.ranksPerPod()).sum();
  }

  /** The role of the pod with this index. */
  public Role roleOf(int podIndex) {
    int end = 0;
    for (Role role : roles) {
      end += role.pods();
      if (podIndex < end) {
        return role;
      }
    }
    throw new IndexOutOfBoundsException("pod " + podIndex + " of " + end);
  }

  /**
   * Whether the job waits for this pod's containers, and fails with them. Those pods have pod 0's
   * template. Kubeflow's workers only serve the launcher, and are stopped when it has ended.
   */
  public boolean awaitsPod(int podIndex) {
    return rules.awaitsEveryPod() || podIndex == 0;
  }

  /** The names of an awaited pod's ordinary containers, other than the ranks' own. */
  public List<String> otherContainers() {
    return roles.stream()
        .limit(1)
        .flatMap(role -> role.template().getSpec().getContainers().stream().skip(1))
        .map(Container::getName)
        .toList();
  }

  /** Whether the image's entrypoint starts an awaited pod's agent, and so may work on after it. */
  public boolean usesEntrypoint() {
    return !roles.isEmpty() && roles.getFirst().mainContainer().getCommand().isEmpty();
  }

  /** Whether this pod should have the same name in every attempt, as Kubeflow's workers do. */
  public boolean reusesPodName(int podIndex) {
    return rules.reusesPodNames() && podIndex > 0;
  }

  private static PodTemplateSpec bind(@Nullable JsonNode template) {
    if (template == null) {
      throw new InvalidJobException(MpiJobSpec.NOTHING_TO_RUN);
    }
    return Binding.template(template, "spec.template");
  }
}
