package dev.rankwire.operator.cluster;

import dev.rankwire.crds.PodLabels;
import io.fabric8.kubernetes.api.model.APIGroup;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.AnyNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The informers' view of Kueue's objects. Kueue may be installed at any time or never, so they
 * start when a job needs them.
 */
public final class KueueCache {
  private static final String BY_OWNER = "owner";

  /** A start that fails takes many seconds, in which other jobs' threads queue behind it. */
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(KueueCache.class);

  private final KubernetesClient client;
  private final @Nullable String watchNamespace;
  private final Consumer<ResourceID> wake;
  private final InstantSource clock;
  private volatile @Nullable Informers informers;
  private volatile boolean hasLooked;
  private Instant nextTry = Instant.MIN;

  private record Informers(
      SharedIndexInformer<CachedWorkload> workloads,
      Map<KueueKind, SharedIndexInformer<GenericKubernetesResource>> others) {}

  public KueueCache(KubernetesClient client, @Nullable String watchNamespace, ClusterCache jobs) {
    this(client, watchNamespace, jobs::wake, Clock.systemUTC());
  }

  KueueCache(
      KubernetesClient client,
      @Nullable String watchNamespace,
      Consumer<ResourceID> wake,
      InstantSource clock) {
    this.client = client;
    this.watchNamespace = watchNamespace;
    this.wake = wake;
    this.clock = clock;
  }

  /**
   * The first job of all starts them too, so that no earlier run's Workload is overlooked. If they
   * cannot start, as when Kueue's conversion webhook is down, this throws only for a job that needs
   * them.
   */
  void watch(boolean needed) {
    if (informers == null && (needed || !hasLooked)) {
      start(needed);
    }
  }

  List<CachedWorkload> workloadsOf(ObjectMeta job) {
    Informers running = informers;
    return running == null
        ? List.of()
        : running.workloads().getIndexer().byIndex(BY_OWNER, ClusterCache.asOwner(job));
  }

  Optional<GenericKubernetesResource> get(KueueKind kind, String namespace, String name) {
    String key = Cache.namespaceKeyFunc(kind.isNamespaced() ? namespace : null, name);
    return Optional.ofNullable(informers)
        .map(running -> running.others().get(kind))
        .map(informer -> informer.getStore().getByKey(key));
  }

  private synchronized void start(boolean needed) {
    if (informers == null && !clock.instant().isBefore(nextTry)) {
      try {
        informers = isServed() ? startInformers() : null;
      } catch (RuntimeException e) {
        LOG.warn("cannot watch Kueue's objects, so the jobs in a queue must wait", e);
        nextTry = clock.instant().plus(PAUSE_AFTER_FAILURE);
      }
    }
    hasLooked = true;
    if (needed && clock.instant().isBefore(nextTry)) {
      throw new IllegalStateException("cannot watch Kueue's objects before " + nextTry);
    }
  }

  private boolean isServed() {
    APIGroup group = client.getApiGroup(KueueKind.GROUP);
    return group != null
        && group.getVersions().stream().anyMatch(it -> KueueKind.VERSION.equals(it.getVersion()));
  }

  private Informers startInformers() {
    SharedIndexInformer<CachedWorkload> workloads =
        watched(client.resources(CachedWorkload.class))
            .withLabel(PodLabels.JOB_UID)
            .withLimit(ClusterCache.PAGE_SIZE)
            .runnableInformer(0)
            .addIndexers(
                Map.of(
                    BY_OWNER, it -> List.of(it.getMetadata().getNamespace() + "/" + it.jobUid())))
            .addEventHandler(new WakeJob());
    Map<KueueKind, SharedIndexInformer<GenericKubernetesResource>> others =
        new EnumMap<>(KueueKind.class);
    others.put(KueueKind.LocalQueue, watched(KueueKind.LocalQueue.in(client)).runnableInformer(0));
    List.of(KueueKind.ClusterQueue, KueueKind.ResourceFlavor)
        .forEach(kind -> others.put(kind, kind.in(client).runnableInformer(0)));
    List<SharedIndexInformer<?>> all = new ArrayList<>(others.values());
    all.add(workloads);
    try {
      // Once started, they outlast even a new installation of Kueue.
      all.forEach(informer -> informer.exceptionHandler((started, _) -> started).run());
    } catch (RuntimeException e) {
      all.forEach(SharedIndexInformer::stop);
      throw e;
    }
    return new Informers(workloads, others);
  }

  private <T extends HasMetadata, L, R extends Resource<T>> AnyNamespaceOperation<T, L, R> watched(
      MixedOperation<T, L, R> kind) {
    return watchNamespace == null ? kind.inAnyNamespace() : kind.inNamespace(watchNamespace);
  }

  private final class WakeJob implements ResourceEventHandler<CachedWorkload> {
    @Override
    public void onAdd(CachedWorkload workload) {
      wake.accept(new ResourceID(workload.jobName(), workload.getMetadata().getNamespace()));
    }

    @Override
    public void onUpdate(CachedWorkload before, CachedWorkload workload) {
      onAdd(workload);
    }

    @Override
    public void onDelete(CachedWorkload workload, boolean stale) {
      onAdd(workload);
    }
  }
}
