package dev.rankwire.crds.kubeflow;

import dev.rankwire.crds.FailurePolicySpec;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.RdmaMode;
import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.crds.job.FieldPaths;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.KindRules;
import dev.rankwire.crds.job.KubeflowTraits;
import dev.rankwire.crds.job.Lifecycle;
import dev.rankwire.crds.job.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates a Kubeflow job into the internal description: a launcher, then the workers. */
public final class KubeflowTranslation {
  /** The templates ask for their own devices, and Kueue's quota counts nothing else. */
  private static final RdmaSpec NO_RDMA = new RdmaSpec(RdmaMode.Disabled, null, null, null, null);

  /**
   * Kubeflow has no limit and so no field to raise one, and init containers fetch whole data sets.
   */
  private static final Duration STARTUP_TIMEOUT = Duration.ofHours(6);

  private static final FieldPaths FIELDS =
      new FieldPaths(
          "spec.slotsPerWorker",
          "spec.runPolicy.suspend",
          "spec.runPolicy.activeDeadlineSeconds",
          null,
          null);

  private KubeflowTranslation() {}

  /**
   * Translates a job for an installation with this gang scheduler.
   *
   * @param fixedRun the {@code runId} to keep whatever the spec says, as a finished job must
   * @throws InvalidJobException if the job cannot be run
   */
  public static JobDescription of(
      KubeflowJob job, @Nullable GangScheduler scheduler, Optional<String> fixedRun) {
    KubeflowSpec spec = KubeflowSpec.of(job);
    String name = job.getMetadata().getName();
    List<String> notes = new ArrayList<>(IgnoredFields.of(job.getSpec(), spec));
    ReplicaTemplates templates = new ReplicaTemplates(name, spec, notes);
    List<Role> roles =
        spec.workers() == 0
            ? List.of(templates.launcher())
            : List.of(templates.launcher(), templates.workers());
    if (scheduler != null) {
      roles.forEach(role -> role.template().getSpec().setSchedulerName(scheduler.name()));
    }
    SchedulingSpec.Gang gang = scheduler == null ? null : scheduler.gang();
    Map<String, Object> podGroup = GangPolicy.podGroup(job.getMetadata(), spec, gang, notes);
    return new JobDescription(
        name,
        roles,
        MpiJobSpec.Launch.Mpirun,
        MpiJobSpec.Library.Image,
        NO_RDMA,
        new SchedulingSpec(gang, null, null),
        lifecycle(spec.runPolicy(), fixedRun.orElseGet(() -> shape(spec))),
        FIELDS,
        rules(KindRules.CleanPods.valueOf(spec.runPolicy().cleanPodPolicy()), podGroup, notes),
        new KubeflowTraits(
            spec.launcherHasSlots(),
            spec.mpiImplementation() != KubeflowSpec.Implementation.OpenMPI));
  }

  /** Enough to report on a job that {@link #of} refuses, and to clear up after it. */
  public static JobDescription withoutRoles(
      KubeflowJob job, @Nullable GangScheduler scheduler, @Nullable String runId) {
    return new JobDescription(
        job.getMetadata().getName(),
        List.of(),
        MpiJobSpec.Launch.Mpirun,
        MpiJobSpec.Library.Image,
        NO_RDMA,
        new SchedulingSpec(scheduler == null ? null : scheduler.gang(), null, null),
        lifecycle(KubeflowSpec.RunPolicy.UNSET, runId),
        FIELDS,
        rules(KindRules.CleanPods.None, Map.of(), List.of()),
        new KubeflowTraits(false, false));
  }

  private static KindRules rules(
      KindRules.CleanPods cleanPods, Map<String, Object> podGroup, List<String> notHonoured) {
    return new KindRules(
        KubeflowJob.API_VERSION,
        /* awaitsEveryPod= */ false,
        /* reusesPodNames= */ true,
        /* hasOwnWorkload= */ false,
        cleanPods,
        podGroup,
        List.copyOf(notHonoured));
  }

  /**
   * Serves as the {@code runId}. Kubeflow lets a running job be resized, and an attempt's pods are
   * fixed, so a new shape is a new run.
   */
  private static String shape(KubeflowSpec spec) {
    return spec.workers()
        + "x"
        + spec.slotsPerWorker()
        + (spec.launcherHasSlots() ? "+launcher" : "");
  }

  private static Lifecycle lifecycle(KubeflowSpec.RunPolicy policy, @Nullable String runId) {
    return new Lifecycle(
        policy.suspend(),
        runId,
        policy.backoffLimit(),
        FailurePolicySpec.DEFAULT_MAX_DISRUPTIONS,
        List.of(),
        false,
        STARTUP_TIMEOUT,
        Optional.ofNullable(policy.activeDeadlineSeconds()).map(Duration::ofSeconds).orElse(null),
        Optional.ofNullable(policy.ttlSecondsAfterFinished()).map(Duration::ofSeconds).orElse(null),
        null,
        false,
        null);
  }
}
