package dev.rankwire.operator;

import dev.rankwire.crds.MpiJob;
import dev.rankwire.operator.cluster.CachedJob;
import dev.rankwire.operator.cluster.ClusterCache;
import dev.rankwire.operator.cluster.WatchedKind;
import dev.rankwire.operator.kind.NativeJob;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Watches Rankwire's own MPIJobs. It also runs the pod and node informers, for every kind. */
@ControllerConfiguration(name = "mpijob", generationAwareEventProcessing = false)
final class NativeController implements Reconciler<CachedJob.Native> {
  private final JobReconciler reconciler;

  NativeController(JobReconciler reconciler) {
    this.reconciler = reconciler;
  }

  @Override
  public UpdateControl<CachedJob.Native> reconcile(
      CachedJob.Native job, Context<CachedJob.Native> context) {
    return reconciler.reconcile(job);
  }

  @Override
  public List<EventSource<?, CachedJob.Native>> prepareEventSources(
      EventSourceContext<CachedJob.Native> context) {
    ClusterCache cache = new ClusterCache(context);
    reconciler.watch(cache);
    List<EventSource<?, CachedJob.Native>> sources = new ArrayList<>(cache.eventSources());
    sources.add(
        cache.add(
            new WatchedKind<>(context, MpiJob.class, job -> Optional.of(new NativeJob(job)))));
    return sources;
  }
}
