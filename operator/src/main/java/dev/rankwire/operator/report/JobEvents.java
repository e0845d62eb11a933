package dev.rankwire.operator.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.KubeflowTraits;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.pod.StatusReason;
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
  private static final Set<String> ORDINARY_REASONS =
      Set.of(
          "Created",
          "CreatingPods",
          "Scheduling",
          "Queued",
          "PodsStarting",
          "RanksStarted",
          "AwaitingContainers",
          "RanksSucceeded",
          "Suspended",
          "Resumed",
          "OldPodsStopping");

  private final KubernetesClient client;
  private final Clock clock;

  public JobEvents(KubernetesClient client, Clock clock) {
    this.client = client;
    this.clock = clock;
  }

  /** {@code job} still has the status before {@code after}. */
  public void record(Job job, JobDescription description, MpiJobStatus after) {
    KubeflowTraits kubeflow = description.kubeflow();
    if (job.status() == null && kubeflow != null) {
      kubeflow
          .notHonoured()
          .forEach(note -> record(job.resource(), new StatusReason("FieldNotHonoured", note)));
    }
    for (StatusReason remark : between(job.status(), after)) {
      LOG.atInfo()
          .addKeyValue("phase", after.phase())
          .addKeyValue("reason", remark.reason())
          .log("{}", remark.message());
      record(job.resource(), remark);
    }
  }

  /**
   * Records a lasting state of a job that has no status of ours to remember it in. The Event's name
   * is fixed, so there is one for as long as the API server keeps it, whichever replica leads.
   */
  public void recordOnce(HasMetadata job, StatusReason remark) {
    String key = job.getMetadata().getUid() + remark.reason();
    create(job, remark, UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).getLeastSignificantBits());
  }

  private void record(HasMetadata job, StatusReason remark) {
    create(job, remark, ChronoUnit.NANOS.between(Instant.EPOCH, clock.instant()));
  }

  private void create(HasMetadata job, StatusReason remark, long id) {
    try {
      client.resource(event(job, remark, id)).create();
    } catch (KubernetesClientException e) {
      // The status has it all, and a namespace that is being deleted takes no Events.
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        LOG.warn("cannot record the Event {}: {}", remark.reason(), e.getMessage());
      }
    }
  }

  static List<StatusReason> between(@Nullable MpiJobStatus before, MpiJobStatus after) {
    List<StatusReason> remarks = new ArrayList<>();
    AttemptStatus attempt = after.attempt();
    if (attempt != null) {
      AttemptStatus earlier = before == null ? null : before.attempt();
      List<String> known =
          earlier != null && earlier.number() == attempt.number() ? earlier.warnings() : List.of();
      attempt.warnings().stream()
          .filter(warning -> !known.contains(warning))
          .forEach(
              warning ->
                  remarks.add(
                      new StatusReason(
                          warning.contains("TCP") ? "RdmaFallback" : "RankWarning", warning)));
    }
    if (before == null
        || before.phase() != after.phase()
        || !Objects.equals(before.reason(), after.reason())) {
      remarks.add(
          new StatusReason(String.valueOf(after.reason()), after.phase() + ": " + after.message()));
    }
    return remarks;
  }

  private Event event(HasMetadata job, StatusReason remark, long id) {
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
        .withType(ORDINARY_REASONS.contains(remark.reason()) ? "Normal" : "Warning")
        .withReason(remark.reason())
        .withMessage(remark.message())
        .withFirstTimestamp(now)
        .withLastTimestamp(now)
        .withCount(1)
        .build();
  }
}
