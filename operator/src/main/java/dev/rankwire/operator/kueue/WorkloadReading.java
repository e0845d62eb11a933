package dev.rankwire.operator.kueue;

import static dev.rankwire.operator.kueue.WorkloadStatus.ADMITTED;
import static dev.rankwire.operator.kueue.WorkloadStatus.EVICTED;
import static dev.rankwire.operator.kueue.WorkloadStatus.FINISHED;
import static dev.rankwire.operator.kueue.WorkloadStatus.PODS_READY;
import static dev.rankwire.operator.kueue.WorkloadStatus.QUOTA_RESERVED;
import static dev.rankwire.operator.kueue.WorkloadStatus.REQUEUED;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.kueue.JobWorkload.State;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link JobWorkload} from a Workload. */
public final class WorkloadReading {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonNode workload;
  private final WorkloadStatus status;
  private final boolean active;

  public WorkloadReading(JsonNode workload) {
    this.workload = workload;
    status =
        requireNonNullElse(
            JSON.convertValue(workload.get("status"), WorkloadStatus.class), WorkloadStatus.NONE);
    active = workload.at("/spec/active").asBoolean(true);
  }

  public WorkloadStatus status() {
    return status;
  }

  public JobWorkload facts() {
    State state = state();
    return new JobWorkload(
        workload.at("/metadata/name").asText(),
        terms(),
        state,
        why(state),
        status.holds(PODS_READY),
        assignments());
  }

  private @Nullable WorkloadTerms terms() {
    try {
      return JSON.readValue(
          workload.at("/metadata/annotations").path(WorkloadTerms.ANNOTATION).asText(),
          WorkloadTerms.class);
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  private State state() {
    if (status.holds(FINISHED)) {
      return State.FINISHED;
    }
    if (!status.holds(QUOTA_RESERVED)) {
      return status.isOnHoldBy(QUOTA_RESERVED) || status.isOnHoldBy(REQUEUED)
          ? State.ON_HOLD
          : State.PENDING;
    }
    if (status.holds(EVICTED)) {
      return State.EVICTED;
    }
    return status.holds(ADMITTED) ? State.ADMITTED : State.RESERVED;
  }

  private StatusReason why(State state) {
    Optional<String> eviction = status.condition(EVICTED, true).map(Condition::getMessage);
    if (!active) {
      return new StatusReason(Reason.Deactivated, eviction.orElse("The workload is deactivated"));
    }
    return switch (state) {
      case EVICTED -> new StatusReason(Reason.Evicted, eviction.orElseThrow());
      case FINISHED -> new StatusReason(Reason.Evicted, "The workload was marked as finished");
      case RESERVED -> new StatusReason(Reason.Queued, pendingChecks());
      case PENDING, ON_HOLD, ADMITTED -> new StatusReason(Reason.Queued, noQuota() + backOff());
    };
  }

  private String noQuota() {
    return status.condition(QUOTA_RESERVED, false).map(Condition::getMessage).orElse("");
  }

  private String backOff() {
    String until = status.requeueState() == null ? null : status.requeueState().requeueAt();
    return until == null ? "" : " (it backs off until " + until + ")";
  }

  private String pendingChecks() {
    return status.admissionChecks().stream()
        .filter(check -> !"Ready".equals(check.state()))
        .map(
            check ->
                "admission check %s is %s%s"
                    .formatted(
                        check.name(),
                        check.state(),
                        check.message().isEmpty() ? "" : ": " + check.message()))
        .collect(Collectors.joining("; "));
  }

  private Map<String, JobWorkload.Assignment> assignments() {
    Map<String, JobWorkload.Assignment> byName = new HashMap<>();
    if (status.admission() != null) {
      for (WorkloadStatus.PodSetAssignment given : status.admission().podSetAssignments()) {
        Map<String, String> flavors = requireNonNullElse(given.flavors(), Map.of());
        byName.put(
            given.name(),
            new JobWorkload.Assignment(
                given.count(),
                flavors.values().stream().distinct().sorted().toList(),
                given.topologyAssignment() != null,
                updatesFor(given.name())));
      }
    }
    return byName;
  }

  private List<PodSetUpdate> updatesFor(String podSet) {
    return status.admissionChecks().stream()
        .flatMap(check -> Stream.ofNullable(check.podSetUpdates()).flatMap(List::stream))
        .filter(update -> podSet.equals(update.get("name")))
        .map(update -> JSON.convertValue(update, PodSetUpdate.class))
        .toList();
  }
}
