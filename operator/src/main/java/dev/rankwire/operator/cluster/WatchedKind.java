package dev.rankwire.operator.cluster;

import dev.rankwire.operator.decision.PartialPlacement;
import dev.rankwire.operator.kind.Job;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The jobs of one kind that this operator runs, and the way to have one reconciled. */
public final class WatchedKind<C extends CachedJob, R extends HasMetadata>
    extends AbstractEventSource<Void, C> {
  private static final String BY_UID = "uid";
  private static final String WAITING = "waiting";

  private final Class<C> cachedType;
  private final Class<R> type;
  private final Function<R, Optional<Job>> reading;
  private final IndexerResourceCache<C> resources;

  /** {@code reading} is empty for a resource that is another controller's. */
  public WatchedKind(
      EventSourceContext<C> context, Class<R> type, Function<R, Optional<Job>> reading) {
    super(Void.class, "wake-ups");
    this.reading = reading;
    this.type = type;
    cachedType = context.getPrimaryResourceClass();
    resources = context.getPrimaryCache();
    resources.addIndexer(BY_UID, resource -> List.of(resource.getMetadata().getUid()));
    resources.addIndexer(
        WAITING,
        job -> PartialPlacement.waitsForCapacity(job.status()) ? List.of(WAITING) : List.of());
  }

  @Override
  public Set<Void> getSecondaryResources(C job) {
    return Set.of();
  }

  Stream<CachedJob> all() {
    return served(resources.list());
  }

  Stream<CachedJob> withUid(String uid) {
    return served(resources.byIndex(BY_UID, uid).stream());
  }

  Stream<CachedJob> waitingForRoom() {
    return served(resources.byIndex(WAITING, WAITING).stream());
  }

  /** Empty for a job of another kind, or one of which no copy is kept. */
  Stream<Job> fromCopy(CachedJob job) {
    return cachedType.isInstance(job) ? job.resource(type).flatMap(reading).stream() : Stream.of();
  }

  Stream<Job> fromApiServer(KubernetesClient client, String namespace, String name) {
    return Optional.ofNullable(client.resources(type).inNamespace(namespace).withName(name).get())
        .flatMap(reading)
        .stream();
  }

  /** Does nothing if this kind has no job of that name. */
  void wake(ResourceID job) {
    getEventHandler().handleEvent(new Event(job));
  }

  private Stream<CachedJob> served(Stream<C> found) {
    return found.filter(CachedJob::isServed).map(CachedJob.class::cast);
  }
}
