package dev.rankwire.operator.kueue;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of a Workload's status that the operator reads, under Kueue's names. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record WorkloadStatus(
    List<Condition> conditions,
    @Nullable Admission admission,
    List<Check> admissionChecks,
    @Nullable RequeueState requeueState,
    int accumulatedPastExecutionTimeSeconds) {
  static final WorkloadStatus NONE = new WorkloadStatus(List.of(), null, List.of(), null, 0);

  static final String QUOTA_RESERVED = "QuotaReserved";
  static final String ADMITTED = "Admitted";
  static final String EVICTED = "Evicted";
  static final String REQUEUED = "Requeued";
  static final String PODS_READY = "PodsReady";
  static final String FINISHED = "Finished";

  /** A reason, of {@link #QUOTA_RESERVED} and of {@link #REQUEUED}. */
  static final String ON_HOLD = "OnHold";

  public WorkloadStatus {
    conditions = requireNonNullElse(conditions, List.of());
    admissionChecks = requireNonNullElse(admissionChecks, List.of());
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Admission(List<PodSetAssignment> podSetAssignments) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record PodSetAssignment(
      String name,
      int count,
      @Nullable Map<String, String> flavors,
      @Nullable Topology topologyAssignment) {}

  /** Only its presence matters, and it can list thousands of nodes. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  record Topology() {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Check(
      String name,
      String state,
      String message,
      @Nullable List<Map<String, Object>> podSetUpdates) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record RequeueState(@Nullable String requeueAt) {}

  Optional<Condition> condition(String type, boolean value) {
    return conditions.stream()
        .filter(it -> type.equals(it.getType()) && it.getStatus().equals(value ? "True" : "False"))
        .findFirst();
  }

  boolean holds(String type) {
    return condition(type, true).isPresent();
  }

  boolean isOnHoldBy(String type) {
    return condition(type, false).filter(it -> ON_HOLD.equals(it.getReason())).isPresent();
  }
}
