package dev.rankwire.operator.cluster;

import dev.rankwire.operator.kueue.QueueView;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Why each job's Workload could not be written. A new operator learns it by trying again. */
public final class WorkloadRefusals {
  private static final Duration RETRY_DELAY = Duration.ofSeconds(5);

  /** A job that is still refused has tried again long before. */
  private static final Duration MEMORY = Duration.ofMinutes(1);

  private final Map<String, Refusal> byJob = new ConcurrentHashMap<>();

  private record Refusal(String message, Instant time) {}

  QueueView.@Nullable Refusal of(String jobUid, Instant now) {
    Refusal latest = byJob.get(jobUid);
    return latest == null
        ? null
        : new QueueView.Refusal(latest.message(), !now.isBefore(latest.time().plus(RETRY_DELAY)));
  }

  void record(String jobUid, String message, Instant now) {
    byJob.put(jobUid, new Refusal(message, now));
  }

  void clear(String jobUid) {
    byJob.remove(jobUid);
  }

  public void forgetOld(Instant now) {
    byJob.values().removeIf(refusal -> now.isAfter(refusal.time().plus(MEMORY)));
  }
}
