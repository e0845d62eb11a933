package dev.rankwire.operator.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.kind.TimeToLive;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Reports;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records an Event and a log line for each change of a job's phase or reason, and each warning. */
public final class JobEvents {
  private static final Logger LOG = LoggerFactory.getLogger(JobEvents.class);
  private static final Set<Reason> ORDINARY_REASONS =
      Set.of(
          Reason.Created,
          Reason.CreatingPods,
          Reason.Scheduling,
          Reason.Queued,
          Reason.PodsStarting,
          Reason.RestartingInPlace,
          Reason.Growing,
          Reason.RanksStarted,
          Reason.AwaitingContainers,
          Reason.RanksSucceeded,
          Reason.Suspended,
          Reason.Resumed,
          Reason.OldPodsStopping);

  private final KubernetesClient client;
  private final Clock clock;

  public JobEvents(KubernetesClient client, Clock clock) {
    this.client = client;
    this.clock = clock;
  }

  /** {@code job} still has the status before {@code after}. */
  public void record(Job job, JobDescription description, MpiJobStatus after) {
    if (job.status() == null) {
      description
          .rules()
          .notHonoured()
          .forEach(note -> record(job.resource(), new StatusReason(Reason.FieldNotHonoured, note)));
    }
    MpiJobStatus before = job.status();
    if (before == null || before.observedGeneration() != after.observedGeneration()) {
      TimeToLive.warning(job).ifPresent(warning -> recordOnce(job.resource(), warning));
    }
    for (StatusReason statusReason : between(before, after)) {
      LOG.atInfo()
          .addKeyValue("phase", after.phase())
          .addKeyValue("reason", statusReason.reason())
          .log("{}", statusReason.message());
      record(job.resource(), statusReason);
    }
  }

  /**
   * Records a lasting state of a job that has no status of ours to remember it in. The Event's name
   * is fixed, so there is one for as long as the API server keeps it, whichever replica leads.
   */
  public void recordOnce(HasMetadata job, StatusReason statusReason) {
    String key = job.getMetadata().getUid() + statusReason.reason();
    create(
        job, statusReason, UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).getLeastSignificantBits());
  }

  private void record(HasMetadata job, StatusReason statusReason) {
    create(job, statusReason, ChronoUnit.NANOS.between(Instant.EPOCH, clock.instant()));
  }

  private void create(HasMetadata job, StatusReason statusReason, long id) {
    try {
      client.resource(event(job, statusReason, id)).create();
    } catch (KubernetesClientException e) {
      // The status has it all, and a namespace that is being deleted takes no Events.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        LOG.warn("cannot record the Event {}: {}", statusReason.reason(), e.getMessage());
      }
    }
  }

  static List<StatusReason> between(@Nullable MpiJobStatus before, MpiJobStatus after) {
    List<StatusReason> reasons = new ArrayList<>();
    AttemptStatus attempt = after.attempt();
    if (attempt != null) {
      AttemptStatus earlier = before == null ? null : before.attempt();
      // An attempt is written before it has pods, so its first warning is the operator's own.
      boolean isNew = earlier == null || earlier.number() != attempt.number();
      List<String> known = earlier == null || isNew ? List.of() : earlier.warnings();
      attempt.warnings().stream()
          .filter(warning -> !known.contains(warning))
          .forEach(
              warning ->
                  reasons.add(
                      new StatusReason(
                          isNew || Reports.isRdmaFallback(warning)
                              ? Reason.RdmaFallback
                              : Reason.RankWarning,
                          warning)));
    }
    if (before == null
        || before.phase() != after.phase()
        || !Objects.equals(before.reason(), after.reason())) {
      reasons.add(
          new StatusReason(Reason.of(after.reason()), after.phase() + ": " + after.message()));
    }
    return reasons;
  }

  private Event event(HasMetadata job, StatusReason statusReason, long id) {
    ObjectMeta metadata = job.getMetadata();
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    return new EventBuilder()
        .withNewMetadata()
        .withNamespace(metadata.getNamespace())
        .withName(metadata.getName() + "." + Long.toHexString(id))
        .endMetadata()
        .withNewInvolvedObject()
        .withApiVersion(job.getApiVersion())
        .withKind(job.getKind())
        .withNamespace(metadata.getNamespace())
        .withName(metadata.getName())
        .withUid(metadata.getUid())
        .endInvolvedObject()
        .withNewSource()
        .withComponent("rankwire-operator")
        .endSource()
        .withType(ORDINARY_REASONS.contains(statusReason.reason()) ? "Normal" : "Warning")
        .withReason(statusReason.reason().name())
        .withMessage(statusReason.message())
        .withFirstTimestamp(now)
        .withLastTimestamp(now)
        .withCount(1)
        .build();
  }
}
