package dev.rankwire.operator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.QueueStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.kueue.Flavor;
import dev.rankwire.operator.kueue.QueueOffer;
import dev.rankwire.operator.kueue.QueueRequest;
import dev.rankwire.operator.kueue.QueueView;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what a decision needs to know about a job's queue. */
public final class QueueObserver {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final KubernetesClient client;
  private final KueueCache cache;
  private final WorkloadRefusals refusals;

  /** A view, with the Workload that it was read from. */
  record Seen(QueueView view, @Nullable CachedWorkload workload) {}

  public QueueObserver(KubernetesClient client, KueueCache cache, WorkloadRefusals refusals) {
    this.client = client;
    this.cache = cache;
    this.refusals = refusals;
  }

  /**
   * Only a fresh observation finds that a run belongs in a queue. No pod is created without one.
   */
  Seen observe(Job job, JobDescription description, boolean fresh, Instant now) {
    if (!description.rules().hasOwnWorkload()) {
      return new Seen(QueueView.NONE, null);
    }
    ObjectMeta owner = job.metadata();
    MpiJobStatus run = presentRun(job, description);
    QueueStatus recorded = run == null ? null : run.queue();
    Optional<String> queue = Optional.empty();
    if (recorded != null) {
      queue = QueueRequest.namedQueue(owner, description).or(() -> Optional.of(recorded.name()));
    } else if (fresh && mayCreatePods(run)) {
      queue = queueFor(owner, description);
    }
    cache.watch(queue.isPresent());
    String name = recorded == null ? QueueRequest.newWorkloadName(owner) : recorded.workload();
    List<CachedWorkload> cached = cache.workloadsOf(owner);
    List<String> earlier =
        cached.stream().map(it -> it.facts().name()).filter(it -> !it.equals(name)).toList();
    if (queue.isEmpty()) {
      return new Seen(QueueView.outside(earlier), null);
    }
    Reader reader = new Reader(owner.getNamespace(), fresh);
    CachedWorkload workload =
        fresh
            ? client
                .resources(CachedWorkload.class)
                .inNamespace(owner.getNamespace())
                .withName(name)
                .get()
            : cached.stream().filter(it -> it.facts().name().equals(name)).findFirst().orElse(null);
    // A Workload with quota cannot move to another queue.
    boolean bound = recorded != null && workload != null && workload.facts().state().hasQuota();
    QueueRequest request =
        QueueRequest.of(
            owner, description, name, recorded != null && bound ? recorded.name() : queue.get());
    return new Seen(
        new QueueView(
            request,
            bound ? QueueOffer.NOTHING : reader.offerOf(request.queue()),
            workload == null ? null : workload.facts(),
            workload == null ? Map.of() : reader.flavorsOf(workload),
            earlier,
            refusals.of(owner.getUid(), now)),
        workload);
  }

  private static @Nullable MpiJobStatus presentRun(Job job, JobDescription description) {
    MpiJobStatus status = job.status();
    return status != null && Objects.equals(status.runId(), description.lifecycle().runId())
        ? status
        : null;
  }

  private static boolean mayCreatePods(@Nullable MpiJobStatus run) {
    if (run == null || run.attempt() == null) {
      return true;
    }
    return run.completionTime() == null
        && (!run.attempt().live() || run.attempt().stage() == AttemptStatus.Stage.Creating);
  }

  /** Without Kueue the label means nothing, as on any other kind of job. */
  private Optional<String> queueFor(ObjectMeta owner, JobDescription description) {
    Optional<String> named = QueueRequest.namedQueue(owner, description);
    if (named.isPresent()) {
      return named.filter(_ -> client.getApiGroup(KueueKind.GROUP) != null);
    }
    return new Reader(owner.getNamespace(), true)
        .spec(KueueKind.LocalQueue, QueueRequest.DEFAULT_QUEUE)
        .map(_ -> QueueRequest.DEFAULT_QUEUE);
  }

  /** Reads the admin's objects, from the API server or from the cache. */
  private final class Reader {
    private final String namespace;
    private final boolean fresh;

    Reader(String namespace, boolean fresh) {
      this.namespace = namespace;
      this.fresh = fresh;
    }

    QueueOffer offerOf(String localQueue) {
      return spec(KueueKind.LocalQueue, localQueue)
          .map(local -> local.path("clusterQueue").asText())
          .filter(name -> !name.isEmpty())
          .flatMap(name -> spec(KueueKind.ClusterQueue, name))
          .map(spec -> QueueOffer.of(spec, this::flavor))
          .orElse(QueueOffer.NOTHING);
    }

    Map<String, Flavor> flavorsOf(CachedWorkload workload) {
      Map<String, Flavor> flavors = new HashMap<>();
      workload.facts().assignments().values().stream()
          .flatMap(given -> given.flavors().stream())
          .forEach(name -> flavors.computeIfAbsent(name, this::flavor));
      return flavors;
    }

    private Flavor flavor(String name) {
      return spec(KueueKind.ResourceFlavor, name)
          .map(spec -> JSON.convertValue(spec, Flavor.class))
          .orElse(Flavor.PLAIN);
    }

    Optional<JsonNode> spec(KueueKind kind, String name) {
      Optional<GenericKubernetesResource> found =
          fresh
              ? Optional.ofNullable(kind.in(client).inNamespace(namespace).withName(name).get())
              : cache.get(kind, namespace, name);
      return found.map(
          it -> JSON.valueToTree(it.getAdditionalProperties().getOrDefault("spec", Map.of())));
    }
  }
}
