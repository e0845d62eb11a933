package dev.rankwire.operator.cluster;

import dev.rankwire.operator.decision.GiveBack;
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
public final class WatchedKind<R extends HasMetadata> extends AbstractEventSource<Void, R> {
  private static final String BY_UID = "uid";
  private static final String WAITING = "waiting";

  private final Class<R> type;
  private final Function<R, Optional<Job>> reading;
  private final IndexerResourceCache<R> resources;

  /** {@code reading} is empty for a resource that is another controller's. */
  public WatchedKind(EventSourceContext<R> context, Function<R, Optional<Job>> reading) {
    super(Void.class, "wake-ups");
    this.reading = reading;
    type = context.getPrimaryResourceClass();
    resources = context.getPrimaryCache();
    resources.addIndexer(BY_UID, resource -> List.of(resource.getMetadata().getUid()));
    resources.addIndexer(
        WAITING,
        resource ->
            reading.apply(resource).filter(job -> GiveBack.waitsForRoom(job.status())).isPresent()
                ? List.of(WAITING)
                : List.of());
  }

  @Override
  public Set<Void> getSecondaryResources(R job) {
    return Set.of();
  }

  Stream<Job> all() {
    return read(resources.list());
  }

  Stream<Job> withUid(String uid) {
    return read(resources.byIndex(BY_UID, uid).stream());
  }

  Stream<Job> waitingForRoom() {
    return read(resources.byIndex(WAITING, WAITING).stream());
  }

  Stream<Job> fromApiServer(KubernetesClient client, String namespace, String name) {
    return read(
        Stream.ofNullable(client.resources(type).inNamespace(namespace).withName(name).get()));
  }

  /** Does nothing if this kind has no job of that name. */
  void wake(ResourceID job) {
    getEventHandler().handleEvent(new Event(job));
  }

  private Stream<Job> read(Stream<R> found) {
    return found.map(reading).flatMap(Optional::stream);
  }
}
