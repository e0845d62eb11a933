package dev.rankwire.operator.cluster;

import dev.rankwire.crds.PodLabels;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.pod.NamespacePolicy;
import dev.rankwire.operator.pod.NodeReading;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The informers' view of jobs, their pods and the nodes. It may lag behind the API server. */
public final class ClusterCache {
  /**
   * The client holds a page twice over, and each object in it can have 1.5 MiB. With a limit it
   * also asks for no resourceVersion, where it would ask for 0, at which the API server ignores
   * limits.
   */
  public static final long PAGE_SIZE = 25;

  private static final String BY_OWNER = "owner";
  private static final String BY_NODE = "node";
  private static final String HELD = "held";

  private final List<WatchedKind<?, ?>> kinds = new CopyOnWriteArrayList<>();
  private final InformerEventSource<CachedPod, CachedJob.Native> pods;
  private final InformerEventSource<Node, CachedJob.Native> nodes;
  private final PolicyCache policies;

  public ClusterCache(EventSourceContext<CachedJob.Native> context) {
    policies = new PolicyCache(context);
    pods =
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(CachedPod.class, CachedJob.Native.class)
                .withNamespacesInheritedFromController()
                .withLabelSelector(PodLabels.JOB_UID)
                .withInformerListLimit(PAGE_SIZE)
                .withSecondaryToPrimaryMapper((CachedPod pod) -> wakeJobsOf(List.of(pod)))
                .withPrimaryToSecondaryMapper(_ -> Set.of())
                .build(),
            context);
    pods.addIndexer(BY_OWNER, pod -> List.of(ownerOf(pod)));
    pods.addIndexer(BY_NODE, pod -> pod.node().stream().toList());
    pods.addIndexer(HELD, pod -> pod.isHeld() ? List.of(HELD) : List.of());
    nodes =
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(Node.class, CachedJob.Native.class)
                .withWatchAllNamespaces()
                .withFollowControllerNamespacesChanges(false)
                .withInformerListLimit(PAGE_SIZE)
                .withOnAddFilter(_ -> false)
                .withOnUpdateFilter((now, before) -> !health(now).equals(health(before)))
                .withSecondaryToPrimaryMapper(
                    (Node node) -> wakeJobsOf(pods.byIndex(BY_NODE, node.getMetadata().getName())))
                .withPrimaryToSecondaryMapper(_ -> Set.of())
                .build(),
            context);
  }

  public List<EventSource<?, CachedJob.Native>> eventSources() {
    return Stream.concat(Stream.of(pods, nodes), policies.eventSources().stream()).toList();
  }

  /** Includes the jobs of a kind. The caller runs the event source that is returned. */
  public <C extends CachedJob> EventSource<?, C> add(WatchedKind<C, ?> kind) {
    kinds.add(kind);
    return kind;
  }

  public Stream<CachedJob> jobs() {
    return kinds.stream().flatMap(WatchedKind::all);
  }

  /** The job with this UID, unless it is being deleted. */
  Optional<CachedJob> job(String uid) {
    return kinds.stream()
        .flatMap(kind -> kind.withUid(uid))
        .filter(job -> !job.isMarkedForDeletion())
        .findFirst();
  }

  /** The whole job, from the API server if no copy is kept. Empty if that finds it gone. */
  public Optional<Job> whole(KubernetesClient client, CachedJob job) {
    ObjectMeta metadata = job.getMetadata();
    return kinds.stream()
        .flatMap(kind -> kind.fromCopy(job))
        .findFirst()
        .or(() -> current(client, metadata.getNamespace(), metadata.getName(), metadata.getUid()));
  }

  /** Reads the job with this UID from the API server, unless it is gone or going. */
  Optional<Job> current(KubernetesClient client, String namespace, String name, String uid) {
    return kinds.stream()
        .flatMap(kind -> kind.fromApiServer(client, namespace, name))
        .filter(job -> job.metadata().getUid().equals(uid))
        .findFirst()
        .filter(job -> !job.resource().isMarkedForDeletion());
  }

  /** Whether the requests for this job and its pods take much memory. */
  public boolean isLarge(CachedJob job) {
    return job.isLarge() || podsOf(job.getMetadata()).stream().anyMatch(CachedPod::isLarge);
  }

  public long podCount() {
    return pods.keys().count();
  }

  long unfinishedPodCount() {
    return pods.list(pod -> !pod.isFinished()).count();
  }

  /** Has the job of this name reconciled, whatever its kind. */
  void wake(ResourceID job) {
    kinds.forEach(kind -> kind.wake(job));
  }

  List<CachedJob> jobsWaitingForCapacity() {
    return kinds.stream().flatMap(WatchedKind::waitingForRoom).toList();
  }

  List<CachedPod> podsOf(ObjectMeta job) {
    return pods.byIndex(BY_OWNER, asOwner(job));
  }

  List<CachedPod> heldPods() {
    return pods.byIndex(HELD, HELD);
  }

  NamespacePolicy policyOf(String namespace) {
    return policies.of(namespace);
  }

  List<Node> nodes() {
    return nodes.list().toList();
  }

  @Nullable Node nodeOf(CachedPod pod) {
    return pod.node().map(ResourceID::new).flatMap(nodes::get).orElse(null);
  }

  /** An informer's own events reach one kind only, so the result leaves it none to send. */
  private Set<ResourceID> wakeJobsOf(List<CachedPod> affected) {
    affected.stream().map(ClusterCache::jobOf).distinct().forEach(this::wake);
    return Set.of();
  }

  /** Anyone can copy a job's label to a pod of their own, so the namespace is part of the key. */
  static String ownerOf(CachedPod pod) {
    return pod.getMetadata().getNamespace() + "/" + pod.jobUid();
  }

  static String asOwner(ObjectMeta job) {
    return job.getNamespace() + "/" + job.getUid();
  }

  private static ResourceID jobOf(CachedPod pod) {
    return new ResourceID(pod.jobName(), pod.getMetadata().getNamespace());
  }

  /** What a node says of the pods on it. */
  private static List<?> health(Node node) {
    return List.of(
        NodeReading.readiness(node).map(NodeCondition::getStatus),
        node.getSpec() == null ? List.of() : node.getSpec().getTaints());
  }
}
