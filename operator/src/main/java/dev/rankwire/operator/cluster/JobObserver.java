package dev.rankwire.operator.cluster;

import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.decision.GiveBack;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.pod.Gangs;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.PodMarks;
import dev.rankwire.operator.pod.PodReading;
import dev.rankwire.operator.pod.PodSettings;
import dev.rankwire.operator.pod.Remark;
import dev.rankwire.pmi.protocol.AttemptId;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Gathers what a decision needs to know about a job. */
public final class JobObserver {
  private static final Comparator<MpiJob> OLDEST_FIRST =
      Comparator.<MpiJob, String>comparing(job -> job.getMetadata().getCreationTimestamp())
          .thenComparing(job -> job.getMetadata().getName())
          .thenComparing(job -> job.getMetadata().getUid());

  private final KubernetesClient client;
  private final ClusterCache cache;
  private final PmiHost pmi;
  private final Refusals refusals;
  private final PodSettings settings;
  private final Clock clock;

  public JobObserver(
      KubernetesClient client,
      ClusterCache cache,
      PmiHost pmi,
      Refusals refusals,
      PodSettings settings,
      Clock clock) {
    this.client = client;
    this.cache = cache;
    this.pmi = pmi;
    this.refusals = refusals;
    this.settings = settings;
    this.clock = clock;
  }

  /** Makes no request. */
  public Snapshot fromCache(MpiJob job) {
    return observe(job, cache.podsOf(job));
  }

  /** Empty if the job has been deleted since it was cached. */
  public Optional<Snapshot> fromApiServer(MpiJob cached) {
    ObjectMeta metadata = cached.getMetadata();
    return current(client, metadata.getNamespace(), metadata.getName(), metadata.getUid())
        .map(
            job ->
                observe(
                    job,
                    client
                        .pods()
                        .inNamespace(metadata.getNamespace())
                        .withLabel(PodMarks.JOB_UID, metadata.getUid())
                        .list()
                        .getItems()));
  }

  /** Reads the job with this UID from the API server, unless it is gone or going. */
  static Optional<MpiJob> current(
      KubernetesClient client, String namespace, String name, String uid) {
    return Optional.ofNullable(
            client.resources(MpiJob.class).inNamespace(namespace).withName(name).get())
        .filter(job -> job.getMetadata().getUid().equals(uid) && !job.isMarkedForDeletion());
  }

  private Snapshot observe(MpiJob job, List<Pod> pods) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    MpiJobStatus status = job.getStatus();
    AttemptId attempt =
        new AttemptId(
            job.getMetadata().getUid(),
            status == null || status.attempt() == null ? 0 : status.attempt().number());
    Observation.Refusal refusal = refusals.of(attempt);
    JobDescription description;
    try {
      description = JobDescription.of(job);
    } catch (InvalidJobException e) {
      description = JobDescription.withoutRoles(job);
      refusal =
          new Observation.Refusal(
              new Remark("InvalidSpec", String.valueOf(e.getMessage())), true, now);
    }
    List<JobPod> facts =
        pods.stream()
            .map(pod -> PodReading.of(pod, cache.nodeOf(pod), now))
            .sorted(Comparator.comparingInt(JobPod::index))
            .toList();
    Observation.Server server =
        new Observation.Server(settings.serverAddress(), pmi.since(), pmi.progress(attempt));
    return new Snapshot(
        job,
        pods,
        new Observation(
            description,
            job.getMetadata().getGeneration(),
            status,
            facts,
            room(job, description),
            server,
            refusal,
            now));
  }

  private Observation.Room room(MpiJob job, JobDescription description) {
    List<MpiJob> rivals =
        cache.jobsWaitingForRoom().stream().filter(other -> GiveBack.isRival(other, job)).toList();
    return new Observation.Room(
        cache.nodes(),
        settings.rdmaDefaults(),
        Gangs.admittedAsAWhole(description, job.getMetadata().getLabels()),
        rivals.stream().anyMatch(other -> OLDEST_FIRST.compare(other, job) < 0),
        !rivals.isEmpty());
  }
}
