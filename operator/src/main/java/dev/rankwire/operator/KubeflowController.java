package dev.rankwire.operator;

import dev.rankwire.crds.Reason;
import dev.rankwire.crds.kubeflow.GangScheduler;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.operator.cluster.CachedJob;
import dev.rankwire.operator.cluster.WatchedKind;
import dev.rankwire.operator.kind.ServedKubeflowJob;
import dev.rankwire.operator.pod.StatusReason;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches Kubeflow's MPIJobs. It is registered after {@link NativeController}, whose cache it
 * joins.
 */
@ControllerConfiguration(name = "kubeflow-mpijob", generationAwareEventProcessing = false)
final class KubeflowController implements Reconciler<CachedJob.Kubeflow> {
  private static final StatusReason STRANDED =
      new StatusReason(
          Reason.StartedElsewhere,
          "Kubeflow's operator started this job, so Rankwire leaves it and its pods alone. Let that"
              + " operator finish it, or delete it and apply it again.");

  private final JobReconciler reconciler;
  private final @Nullable GangScheduler gang;

  KubeflowController(JobReconciler reconciler, @Nullable GangScheduler gang) {
    this.reconciler = reconciler;
    this.gang = gang;
  }

  @Override
  public UpdateControl<CachedJob.Kubeflow> reconcile(
      CachedJob.Kubeflow job, Context<CachedJob.Kubeflow> context) {
    if (job.isServed()) {
      return reconciler.reconcile(job);
    }
    if (job.isStranded()) {
      reconciler.tell(job, STRANDED);
    }
    return UpdateControl.noUpdate();
  }

  @Override
  public List<EventSource<?, CachedJob.Kubeflow>> prepareEventSources(
      EventSourceContext<CachedJob.Kubeflow> context) {
    return List.of(
        reconciler
            .cache()
            .add(
                new WatchedKind<>(
                    context, KubeflowJob.class, job -> ServedKubeflowJob.of(job, gang))));
  }
}
