package dev.rankwire.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import dev.rankwire.operator.decision.Observation.Refusal;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;

/**
 * Refuses to create pods that the operator could not hold. docs/reference/scale.md states the
 * limits.
 */
public final class JobLimits {
  /** This and the next bound the memory of one pod while it is built and sent. */
  private static final int MAX_TEMPLATE_BYTES = 512 << 10;

  private static final int MAX_TEMPLATE_VALUES = 10_000;

  /** Every replica reads all pods when it starts. This is a quarter of etcd's default quota. */
  private static final long MAX_JOB_BYTES = 512L << 20;

  /** Covers a pod's reading with a termination message, and its share of everything else. */
  private static final int HEAP_BYTES_PER_POD = 8 << 10;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final long maxPods;
  private final LongSupplier allCachedPods;
  private final LongSupplier unfinishedCachedPods;
  private final ToIntFunction<ObjectMeta> cachedPodsOf;

  /** The jobs whose pods are being created, by UID. */
  private final Map<String, Reservation> reservations = new HashMap<>();

  private record Reservation(ObjectMeta job, int podsInTheEnd) {}

  public JobLimits(long heapBytes, ClusterCache cache) {
    this(heapBytes, cache::podCount, cache::unfinishedPodCount, job -> cache.podsOf(job).size());
  }

  JobLimits(
      long heapBytes,
      LongSupplier allCachedPods,
      LongSupplier unfinishedCachedPods,
      ToIntFunction<ObjectMeta> cachedPodsOf) {
    this.maxPods = heapBytes / HEAP_BYTES_PER_POD;
    this.allCachedPods = allCachedPods;
    this.unfinishedCachedPods = unfinishedCachedPods;
    this.cachedPodsOf = cachedPodsOf;
  }

  public long maxPods() {
    return maxPods;
  }

  /** Holds room for {@code more} pods until {@link #release}, or says why there is none. */
  Optional<Refusal> reserve(Snapshot snapshot, int more) {
    Optional<String> excess = excessOf(snapshot.observation().job());
    Optional<StatusReason> statusReason =
        excess
            .map(text -> new StatusReason(Reason.JobTooLarge, text))
            .or(() -> reserve(snapshot.job().metadata(), snapshot.pods().size(), more));
    return statusReason.map(
        it -> new Refusal(it, excess.isPresent(), snapshot.observation().now()));
  }

  synchronized Optional<StatusReason> reserve(ObjectMeta job, int present, int more) {
    long toCome =
        reservations.values().stream()
            .mapToLong(it -> Math.max(0, it.podsInTheEnd() - cachedPodsOf.applyAsInt(it.job())))
            .sum();
    if (toCome + allCachedPods.getAsLong() + more > maxPods) {
      return tooManyPods(more, maxPods + " pods", "Delete finished jobs");
    }
    // A pod that runs also has a connection to the PMI server, which takes 8 KiB.
    if (toCome + unfinishedCachedPods.getAsLong() + more > maxPods / 2) {
      return tooManyPods(more, maxPods / 2 + " unfinished pods", "Wait for other jobs to end");
    }
    reservations.put(job.getUid(), new Reservation(job, present + more));
    return Optional.empty();
  }

  private static Optional<StatusReason> tooManyPods(int more, String limit, String remedy) {
    return Optional.of(
        new StatusReason(
            Reason.TooManyPods,
            ("the operator's memory holds %s of all jobs, and has no room for %d more. %s, or raise"
                    + " the chart's operator.resources.limits.memory.")
                .formatted(limit, more, remedy)));
  }

  synchronized void release(ObjectMeta job) {
    reservations.remove(job.getUid());
  }

  /** The limit that the job is past by itself, if any. */
  static Optional<String> excessOf(JobDescription job) {
    long total = 0;
    for (Role role : job.roles()) {
      JsonNode template = JSON.valueToTree(role.template());
      int bytes = template.toString().getBytes(UTF_8).length;
      if (bytes > MAX_TEMPLATE_BYTES) {
        return past(
            "the pod template takes " + Math.ceilDiv(bytes, 1 << 10) + " KiB",
            MAX_TEMPLATE_BYTES >> 10);
      }
      int values = valuesIn(template);
      if (values > MAX_TEMPLATE_VALUES) {
        return past(
            "the pod template has " + values + " fields and list items", MAX_TEMPLATE_VALUES);
      }
      total += (long) bytes * role.pods();
    }
    return total > MAX_JOB_BYTES
        ? past(
            "the job's pods together would take " + Math.ceilDiv(total, 1 << 20) + " MiB",
            MAX_JOB_BYTES >> 20)
        : Optional.empty();
  }

  private static int valuesIn(JsonNode node) {
    return node.valueStream().mapToInt(value -> 1 + valuesIn(value)).sum();
  }

  private static Optional<String> past(String amount, long limit) {
    return Optional.of(
        "%s, and the limit is %d. Move data out of the template, into a ConfigMap or a volume."
            .formatted(amount, limit));
  }
}
