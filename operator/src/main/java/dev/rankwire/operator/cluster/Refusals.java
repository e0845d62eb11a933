package dev.rankwire.operator.cluster;

import dev.rankwire.crds.Reason;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.pod.KubernetesMessages;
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
    String said = wordsOf(error);
    // A policy can be changed, so its refusal is tried again.
    boolean invalid =
        (error.getCode() == UNPROCESSABLE && !KubernetesMessages.isDeniedByPolicy(said))
            || KubernetesMessages.isMalformedPod(said);
    Reason reason =
        invalid
            ? Reason.InvalidSpec
            : KubernetesMessages.isQuotaExceeded(said)
                ? Reason.QuotaExceeded
                : Reason.CreationRefused;
    record(
        attempt,
        new Observation.Refusal(
            new StatusReason(reason, "cannot create a " + kind + ": " + said),
            invalid,
            KubernetesMessages.countsFinishedPods(said),
            now));
  }

  static String wordsOf(KubernetesClientException error) {
    return error.getStatus() == null
        ? String.valueOf(error.getMessage())
        : String.valueOf(error.getStatus().getMessage());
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
