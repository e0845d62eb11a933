package dev.rankwire.operator.cluster;

import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.AttemptId;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The API server's latest refusal for each attempt. A new operator learns it by trying again. */
public final class Refusals {
  private static final int UNPROCESSABLE = 422;

  private final Map<AttemptId, Observation.Refusal> latest = new ConcurrentHashMap<>();

  Observation.@Nullable Refusal of(AttemptId attempt) {
    return latest.get(attempt);
  }

  void record(AttemptId attempt, String kind, KubernetesClientException error, Instant now) {
    String said =
        error.getStatus() == null
            ? String.valueOf(error.getMessage())
            : String.valueOf(error.getStatus().getMessage());
    // An admission policy refuses with the same code as validation, and a policy can be changed.
    boolean invalid = error.getCode() == UNPROCESSABLE && !said.contains("denied");
    String reason =
        invalid
            ? "InvalidSpec"
            : said.contains("exceeded quota") ? "QuotaExceeded" : "CreationRefused";
    // The quota "pods" counts only those that are not finished.
    boolean countsFinishedPods = said.contains("count/pods=");
    record(
        attempt,
        new Observation.Refusal(
            new StatusReason(reason, "cannot create a " + kind + ": " + said),
            invalid,
            countsFinishedPods,
            now));
  }

  void record(AttemptId attempt, Observation.Refusal refusal) {
    latest.put(attempt, refusal);
  }

  void clear(AttemptId attempt) {
    latest.remove(attempt);
  }

  public void forgetUnless(Predicate<AttemptId> live) {
    latest.keySet().removeIf(live.negate());
  }
}
