package dev.rankwire.operator.cluster;

import dev.rankwire.crds.MpiJob;
import dev.rankwire.operator.decision.GiveBack;
import dev.rankwire.operator.pod.PodMarks;
import dev.rankwire.operator.pod.PodReading;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.IndexerResourceCache;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The informers' view of jobs, their pods and the nodes. It may lag behind the API server. */
public final class ClusterCache {
  /** Lists come in pages of this size, which also makes the API server serve them fresh. */
  public static final long PAGE_SIZE = 500;

  private static final String BY_UID = "uid";
  private static final String BY_NODE = "node";
  private static final String WAITING = "waiting";
  private static final String HELD = "held";

  private final IndexerResourceCache<MpiJob> jobs;
  private final InformerEventSource<Pod, MpiJob> pods;
  private final InformerEventSource<Node, MpiJob> nodes;

  public ClusterCache(EventSourceContext<MpiJob> context) {
    jobs = context.getPrimaryCache();
    jobs.addIndexer(BY_UID, job -> List.of(job.getMetadata().getUid()));
    jobs.addIndexer(
        WAITING, job -> GiveBack.waitsForRoom(job.getStatus()) ? List.of(WAITING) : List.of());
    pods =
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(Pod.class, MpiJob.class)
                .withNamespacesInheritedFromController()
                .withLabelSelector(PodMarks.JOB_UID)
                .withInformerListLimit(PAGE_SIZE)
                .withSecondaryToPrimaryMapper(pod -> Set.of(jobOf(pod)))
                .withPrimaryToSecondaryMapper(_ -> Set.of())
                .build(),
            context);
    pods.addIndexer(BY_UID, pod -> List.of(PodMarks.label(pod, PodMarks.JOB_UID)));
    pods.addIndexer(BY_NODE, pod -> Stream.ofNullable(pod.getSpec().getNodeName()).toList());
    pods.addIndexer(HELD, pod -> pod.hasFinalizer(PodMarks.FINALIZER) ? List.of(HELD) : List.of());
    nodes =
        new InformerEventSource<>(
            InformerEventSourceConfiguration.from(Node.class, MpiJob.class)
                .withWatchAllNamespaces()
                .withFollowControllerNamespacesChanges(false)
                .withInformerListLimit(PAGE_SIZE)
                .withOnAddFilter(_ -> false)
                .withOnUpdateFilter((now, before) -> !readiness(now).equals(readiness(before)))
                .withSecondaryToPrimaryMapper(this::jobsOn)
                .withPrimaryToSecondaryMapper(_ -> Set.of())
                .build(),
            context);
  }

  public List<EventSource<?, MpiJob>> eventSources() {
    return List.of(pods, nodes);
  }

  public Stream<MpiJob> jobs() {
    return jobs.list();
  }

  /** The job with this UID, unless it is being deleted. */
  public Optional<MpiJob> job(String uid) {
    return jobs.byIndex(BY_UID, uid).stream().filter(job -> !job.isMarkedForDeletion()).findFirst();
  }

  List<MpiJob> jobsWaitingForRoom() {
    return jobs.byIndex(WAITING, WAITING);
  }

  List<Pod> podsOf(MpiJob job) {
    return pods.byIndex(BY_UID, job.getMetadata().getUid());
  }

  List<Pod> heldPods() {
    return pods.byIndex(HELD, HELD);
  }

  List<Node> nodes() {
    return nodes.list().toList();
  }

  @Nullable Node nodeOf(Pod pod) {
    String name = pod.getSpec().getNodeName();
    return name == null ? null : nodes.get(new ResourceID(name)).orElse(null);
  }

  private Set<ResourceID> jobsOn(Node node) {
    return pods.byIndex(BY_NODE, node.getMetadata().getName()).stream()
        .map(ClusterCache::jobOf)
        .collect(Collectors.toSet());
  }

  private static ResourceID jobOf(Pod pod) {
    return new ResourceID(PodMarks.label(pod, PodMarks.JOB), pod.getMetadata().getNamespace());
  }

  private static Optional<String> readiness(Node node) {
    return PodReading.readiness(node).map(NodeCondition::getStatus);
  }
}
