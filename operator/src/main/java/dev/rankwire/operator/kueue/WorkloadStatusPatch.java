package dev.rankwire.operator.kueue;

import static dev.rankwire.operator.kueue.WorkloadStatus.ADMITTED;
import static dev.rankwire.operator.kueue.WorkloadStatus.EVICTED;
import static dev.rankwire.operator.kueue.WorkloadStatus.FINISHED;
import static dev.rankwire.operator.kueue.WorkloadStatus.ON_HOLD;
import static dev.rankwire.operator.kueue.WorkloadStatus.PODS_READY;
import static dev.rankwire.operator.kueue.WorkloadStatus.QUOTA_RESERVED;
import static dev.rankwire.operator.kueue.WorkloadStatus.REQUEUED;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Changes a Workload's status as Kueue's own controllers for jobs do, in a JSON merge patch. */
public final class WorkloadStatusPatch {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** After any other eviction, Kueue itself says when the Workload may be admitted again. */
  private static final Set<String> REQUEUED_AT_ONCE = Set.of("Preempted", "NodeFailures");

  private final WorkloadStatus before;
  private final Instant now;
  private final Map<String, Condition> conditions = new LinkedHashMap<>();
  private final ObjectNode status = JSON.createObjectNode();

  private WorkloadStatusPatch(WorkloadStatus before, Instant now) {
    this.before = before;
    this.now = now;
    before.conditions().forEach(condition -> conditions.put(condition.getType(), condition));
  }

  /** The patch of the field {@code status}. {@code message} is that of the job's status. */
  public static ObjectNode of(
      WorkloadStatus before, WorkloadAction action, String message, Instant now) {
    WorkloadStatusPatch patch = new WorkloadStatusPatch(before, now);
    switch (action) {
      case RELEASE -> patch.release();
      case HOLD -> patch.hold("The job cannot use an admission: " + message);
      case RESUME -> patch.resume();
      case PODS_READY -> patch.ready();
      case PODS_NOT_READY -> patch.set(PODS_READY, false, "WaitForRecovery", message);
      case SUCCEED -> patch.set(FINISHED, true, "Succeeded", message);
      case FAIL -> patch.set(FINISHED, true, "Failed", message);
      case CREATE, UPDATE, DELETE -> throw new IllegalArgumentException(action.name());
    }
    return patch.status.set("conditions", JSON.valueToTree(patch.conditions.values()));
  }

  private void release() {
    Condition eviction = before.condition(EVICTED, true).orElseThrow();
    String reason = eviction.getReason();
    set(REQUEUED, REQUEUED_AT_ONCE.contains(reason), reason, eviction.getMessage());
    giveBackQuota("Pending", eviction.getMessage());
  }

  /** Kueue before 0.19 heeds only the second condition. */
  private void hold(String message) {
    giveBackQuota(ON_HOLD, message);
    if (before.condition(REQUEUED, false).isEmpty()) {
      set(REQUEUED, false, ON_HOLD, message);
    }
  }

  /** A back-off or a deactivation of Kueue's own outlasts the hold. */
  private void resume() {
    String message = "The job is ready to be admitted";
    set(QUOTA_RESERVED, false, "Pending", message);
    if (before.isOnHoldBy(REQUEUED)) {
      set(REQUEUED, true, "Resumed", message);
    }
  }

  private void ready() {
    boolean recovers =
        before
            .condition(PODS_READY, false)
            .filter(it -> "WaitForRecovery".equals(it.getReason()))
            .isPresent();
    set(PODS_READY, true, recovers ? "Recovered" : "Started", "All ranks have started");
  }

  private void giveBackQuota(String reason, String message) {
    set(QUOTA_RESERVED, false, reason, message);
    status.putNull("admission");
    before
        .condition(ADMITTED, true)
        .ifPresent(
            admitted -> {
              // Kueue's limit on execution time adds this to the time since the next admission.
              long ran =
                  Duration.between(Instant.parse(admitted.getLastTransitionTime()), now)
                      .toSeconds();
              status.put(
                  "accumulatedPastExecutionTimeSeconds",
                  before.accumulatedPastExecutionTimeSeconds() + Math.max(0, ran));
              set(ADMITTED, false, "NoReservation", "The workload has no reservation");
              set(PODS_READY, false, "WaitForStart", "The job has no pods");
            });
  }

  private void set(String type, boolean value, String reason, String message) {
    String since =
        before
            .condition(type, value)
            .map(Condition::getLastTransitionTime)
            .orElseGet(now::toString);
    conditions.put(
        type, new Condition(since, message, null, reason, value ? "True" : "False", type));
  }
}
