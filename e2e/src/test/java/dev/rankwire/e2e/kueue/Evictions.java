package dev.rankwire.e2e.kueue;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;

/** Deactivation, the limit on execution time, and admission checks. A back-off never ends here. */
final class Evictions {
  private Evictions() {}

  static void apply(Workload workload, Instant now) {
    if (!workload.spec().path("active").asBoolean(true)) {
      evict(workload, "Deactivated", "The workload is deactivated");
    } else if (hasRunTooLong(workload, now)) {
      workload.deactivate();
      evict(
          workload,
          "Deactivated",
          "The workload is deactivated due to exceeding the maximum execution time");
    } else {
      admitIfChecked(workload);
      if (workload.whyNot("Requeued").equals("Deactivated")) {
        workload.set("Requeued", true, "Reactivated", "The workload was reactivated");
      }
    }
  }

  /** The Workload keeps its quota until its job's controller gives that back. */
  static void evict(Workload workload, String reason, String message) {
    if (!workload.is("Evicted")) {
      workload.set("Evicted", true, reason, message);
    }
  }

  private static boolean hasRunTooLong(Workload workload, Instant now) {
    JsonNode limit = workload.spec().path("maximumExecutionTimeSeconds");
    if (!limit.isNumber() || !workload.is("Admitted")) {
      return false;
    }
    Instant admitted =
        Instant.parse(workload.condition("Admitted").get("lastTransitionTime").asText());
    return Duration.between(admitted, now).toSeconds()
            + workload.status().path("accumulatedPastExecutionTimeSeconds").asLong()
        >= limit.asLong();
  }

  private static void admitIfChecked(Workload workload) {
    boolean checked =
        workload
            .status()
            .path("admissionChecks")
            .valueStream()
            .allMatch(check -> check.get("state").asText().equals("Ready"));
    if (checked && workload.is("QuotaReserved") && !workload.is("Evicted")) {
      workload.set("Admitted", true, "Admitted", "The workload is admitted");
    }
  }
}
