package dev.rankwire.crds.job;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.MpiJobSpec.Launch;
import dev.rankwire.crds.MpiJobSpec.Library;
import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.SchedulingSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    Library library,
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
    if (requireNonNullElse(spec.minPods(), 1) > requireNonNullElse(spec.pods(), 1)) {
      throw new InvalidJobException(MpiJobSpec.MIN_PODS_ABOVE_PODS);
    }
    JobDescription described = withRoles(job, NativeRoles.of(job));
    if (described.lifecycle().restartsInPlace()
        && described.roles().stream().anyMatch(role -> !role.otherContainers().isEmpty())) {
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
        requireNonNullElse(spec.library(), Library.Image),
        requireNonNullElse(spec.rdma(), RdmaSpec.UNSET),
        requireNonNullElse(spec.scheduling(), SchedulingSpec.UNSET),
        Lifecycle.of(spec),
        FieldPaths.NATIVE,
        KindRules.NATIVE,
        null);
  }

  /** {@link #rdma}, completed by the chart's defaults. */
  public RdmaSpec rdmaOr(RdmaSpec defaults) {
    return rdma.orElse(
        defaults,
        roles.stream().noneMatch(role -> role.template().getSpec().getResourceClaims().isEmpty()));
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
        name,
        List.copyOf(cut),
        launch,
        library,
        rdma,
        scheduling,
        lifecycle,
        fields,
        rules,
        kubeflow);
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
   * Whether the job waits for this pod's containers, and fails with them. Kubeflow's workers only
   * serve the launcher, and are stopped when it has ended.
   */
  public boolean awaitsPod(int podIndex) {
    return rules.awaitsEveryPod() || podIndex == 0;
  }

  /** The names of this pod's ordinary containers that the job waits for, other than the ranks'. */
  public List<String> otherContainers(int podIndex) {
    return awaitedRole(podIndex).map(Role::otherContainers).orElse(List.of());
  }

  /** Whether the job waits for the image's entrypoint, which may work on after this pod's agent. */
  public boolean awaitsEntrypoint(int podIndex) {
    return awaitedRole(podIndex)
        .filter(role -> role.mainContainer().getCommand().isEmpty())
        .isPresent();
  }

  /** The same job, whose finished pods go after this time unless it names one itself. */
  public JobDescription withDefaultPodRetention(Duration retention) {
    return new JobDescription(
        name,
        roles,
        launch,
        library,
        rdma,
        scheduling,
        lifecycle.withDefaultPodRetention(retention),
        fields,
        rules,
        kubeflow);
  }

  /** Whether this pod should have the same name in every attempt, as Kubeflow's workers do. */
  public boolean reusesPodName(int podIndex) {
    return rules.reusesPodNames() && podIndex > 0;
  }

  /** The index may be that of an earlier run, which had more pods. */
  private Optional<Role> awaitedRole(int podIndex) {
    return roles.isEmpty() || !awaitsPod(podIndex)
        ? Optional.empty()
        : Optional.of(roleOf(Math.min(podIndex, podCount() - 1)));
  }
}
