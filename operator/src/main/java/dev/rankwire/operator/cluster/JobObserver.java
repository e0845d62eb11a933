package dev.rankwire.operator.cluster;

import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.decision.PartialPlacement;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.NodeReading;
import dev.rankwire.operator.pod.PodSettings;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.AttemptId;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gathers what a decision needs to know about a job. */
public final class JobObserver {
  private static final int MAX_READ_BY_NAME = 16;

  private static final Comparator<ObjectMeta> OLDEST_FIRST =
      Comparator.comparing(ObjectMeta::getCreationTimestamp)
          .thenComparing(ObjectMeta::getName)
          .thenComparing(ObjectMeta::getUid);

  private final KubernetesClient client;
  private final ClusterCache cache;
  private final QueueObserver queues;
  private final PmiHost pmi;
  private final Refusals refusals;
  private final PodSettings settings;
  private final Clock clock;

  public JobObserver(
      KubernetesClient client,
      ClusterCache cache,
      QueueObserver queues,
      PmiHost pmi,
      Refusals refusals,
      PodSettings settings,
      Clock clock) {
    this.client = client;
    this.cache = cache;
    this.queues = queues;
    this.pmi = pmi;
    this.refusals = refusals;
    this.settings = settings;
    this.clock = clock;
  }

  /** Makes no request. */
  public Snapshot fromCache(Job job) {
    return observe(job, cache.podsOf(job.metadata()), false);
  }

  /** Empty if the job has been deleted since it was cached. */
  public Optional<Snapshot> fromApiServer(Job cached) {
    ObjectMeta metadata = cached.metadata();
    return cache
        .current(client, metadata.getNamespace(), metadata.getName(), metadata.getUid())
        .map(job -> observe(job, freshPods(fromCache(job)), true));
  }

  /**
   * A list makes the API server look at every pod of the namespace, which is quadratic in a batch
   * of small jobs. So those pods are read by name, where no other can exist.
   */
  private List<CachedPod> freshPods(Snapshot cached) {
    if (cached.pods().size() > MAX_READ_BY_NAME || !cached.observation().missesNoPod()) {
      return listPods(cached.job());
    }
    return cached.pods().stream()
        .flatMap(
            pod ->
                Stream.ofNullable(
                    podsBeside(cached.job()).withName(pod.getMetadata().getName()).get()))
        .toList();
  }

  private List<CachedPod> listPods(Job job) {
    return Requests.list(podsBeside(job).withLabel(PodLabels.JOB_UID, job.metadata().getUid()));
  }

  private NonNamespaceOperation<CachedPod, KubernetesResourceList<CachedPod>, Resource<CachedPod>>
      podsBeside(Job job) {
    return client.resources(CachedPod.class).inNamespace(job.metadata().getNamespace());
  }

  private Snapshot observe(Job job, List<CachedPod> pods, boolean fresh) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    MpiJobStatus status = job.status();
    AttemptId attempt =
        new AttemptId(
            job.metadata().getUid(),
            status == null || status.attempt() == null ? 0 : status.attempt().number());
    Observation.Refusal refusal = refusals.of(attempt);
    JobDescription description;
    try {
      description = job.describe();
    } catch (InvalidJobException e) {
      description = job.withoutRoles();
      refusal =
          new Observation.Refusal(
              new StatusReason(Reason.InvalidSpec, String.valueOf(e.getMessage())), true, now);
    }
    if (settings.podRetention() != null) {
      description = description.withDefaultPodRetention(settings.podRetention());
    }
    List<JobPod> facts =
        pods.stream()
            .map(pod -> NodeReading.apply(pod.facts(), cache.nodeOf(pod), now))
            .sorted(Comparator.comparingInt(JobPod::index))
            .toList();
    Observation.Server server =
        new Observation.Server(
            settings.serverAddress(), pmi.since(), pmi.progress(attempt), settings.distribution());
    QueueObserver.Seen queue = queues.observe(job, description, fresh, now);
    return new Snapshot(
        job,
        pods,
        queue.workload(),
        new Observation(
            description,
            job.metadata().getGeneration(),
            status,
            facts,
            capacityFor(job),
            queue.view(),
            server,
            refusal,
            now));
  }

  private Observation.ClusterCapacity capacityFor(Job job) {
    List<CachedJob> rivals =
        cache.jobsWaitingForCapacity().stream()
            .filter(
                other ->
                    PartialPlacement.isRival(other.getMetadata(), other.status(), job.metadata()))
            .toList();
    return new Observation.ClusterCapacity(
        cache.nodes(),
        settings.rdmaDefaults(),
        cache.policyOf(job.metadata().getNamespace()),
        rivals.stream()
            .anyMatch(other -> OLDEST_FIRST.compare(other.getMetadata(), job.metadata()) < 0),
        !rivals.isEmpty());
  }
}
