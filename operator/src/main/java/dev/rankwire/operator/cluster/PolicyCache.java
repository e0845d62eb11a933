package dev.rankwire.operator.cluster;

import dev.rankwire.operator.pod.NamespacePolicy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Set;

/** The informers' view of what makes a {@link NamespacePolicy}. They wake no job. */
final class PolicyCache {
  private static final String BY_NAMESPACE = "byNamespace";

  private final InformerEventSource<LimitRange, CachedJob.Native> limitRanges;
  private final InformerEventSource<ResourceQuota, CachedJob.Native> quotas;
  private final InformerEventSource<RuntimeClass, CachedJob.Native> runtimeClasses;

  PolicyCache(EventSourceContext<CachedJob.Native> context) {
    limitRanges = namespaced(LimitRange.class, context);
    quotas = namespaced(ResourceQuota.class, context);
    runtimeClasses =
        new InformerEventSource<>(
            silent(RuntimeClass.class)
                .withWatchAllNamespaces()
                .withFollowControllerNamespacesChanges(false)
                .build(),
            context);
  }

  List<EventSource<?, CachedJob.Native>> eventSources() {
    return List.of(limitRanges, quotas, runtimeClasses);
  }

  NamespacePolicy of(String namespace) {
    return new NamespacePolicy(
        limitRanges.byIndex(BY_NAMESPACE, namespace),
        runtimeClasses.list().toList(),
        quotas.byIndex(BY_NAMESPACE, namespace));
  }

  private static <R extends HasMetadata> InformerEventSource<R, CachedJob.Native> namespaced(
      Class<R> type, EventSourceContext<CachedJob.Native> context) {
    InformerEventSource<R, CachedJob.Native> source =
        new InformerEventSource<>(
            silent(type).withNamespacesInheritedFromController().build(), context);
    source.addIndexer(BY_NAMESPACE, it -> List.of(it.getMetadata().getNamespace()));
    return source;
  }

  private static <R extends HasMetadata> InformerEventSourceConfiguration.Builder<R> silent(
      Class<R> type) {
    return InformerEventSourceConfiguration.from(type, CachedJob.Native.class)
        .withSecondaryToPrimaryMapper(_ -> Set.of())
        .withPrimaryToSecondaryMapper(_ -> Set.of());
  }
}
