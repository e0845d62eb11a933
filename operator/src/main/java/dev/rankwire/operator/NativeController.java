package dev.rankwire.operator;

import dev.rankwire.crds.MpiJob;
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
final class NativeController implements Reconciler<MpiJob> {
  private final JobReconciler reconciler;

  NativeController(JobReconciler reconciler) {
    this.reconciler = reconciler;
  }

  @Override
  public UpdateControl<MpiJob> reconcile(MpiJob job, Context<MpiJob> context) {
    return reconciler.reconcile(new NativeJob(job));
  }

  @Override
  public List<EventSource<?, MpiJob>> prepareEventSources(EventSourceContext<MpiJob> context) {
    ClusterCache cache = new ClusterCache(context);
    reconciler.watch(cache);
    List<EventSource<?, MpiJob>> sources = new ArrayList<>(cache.eventSources());
    sources.add(cache.add(new WatchedKind<>(context, job -> Optional.of(new NativeJob(job)))));
    return sources;
  }
}
