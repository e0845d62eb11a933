package dev.rankwire.cli.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.FailureStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * A job and its pods at one moment.
 *
 * @param resource of either kind
 * @param job the same if it is native, and else what Kubeflow's says in native terms
 * @param allPods by index, with those that earlier attempts have left for their logs
 */
public record JobView(HasMetadata resource, MpiJob job, List<RankPod> allPods) {
  /** What to do about a job that stays unobserved. */
  public static final String OPERATOR_ADVICE =
      "If that lasts, check that the operator runs and watches this namespace:"
          + " kubectl get pods -A -l app.kubernetes.io/name=rankwire";

  private static final MpiJobStatus UNSEEN =
      new MpiJobStatus(
          -1, null, null, null, null, 0, 0, 0, null, null, null, null, null, null, null, null, null,
          null, null, null);

  public static JobView of(HasMetadata resource, List<Pod> all) {
    MpiJob job =
        resource instanceof KubeflowJob other ? KubeflowJobs.asNative(other) : (MpiJob) resource;
    int ranksPerPod = requireNonNullElse(job.getSpec().ranksPerPod(), 1);
    return new JobView(
        resource,
        job,
        all.stream()
            .map(pod -> new RankPod(pod, ranksPerPod))
            .sorted(Comparator.comparingInt(RankPod::index))
            .toList());
  }

  /** The status and the pods are read apart, so either may be ahead. 0 if there has been none. */
  public int latestAttempt() {
    AttemptStatus attempt = status().attempt();
    return allPods.stream()
        .mapToInt(RankPod::attempt)
        .reduce(attempt == null ? 0 : attempt.number(), Math::max);
  }

  /** Those of the latest attempt, by index. */
  public List<RankPod> pods() {
    return podsOf(latestAttempt());
  }

  /** By index. Of an earlier attempt that restarted in place, those that may have been its own. */
  public List<RankPod> podsOf(int attempt) {
    AttemptStatus latest = status().attempt();
    if (latest != null && latest.number() == attempt) {
      return allPods.stream().filter(pod -> latest.includes(pod.attempt(), pod.index())).toList();
    }
    Optional<EndedAttempt> ended = new AttemptHistory(this).find(attempt);
    Map<Integer, RankPod> byIndex = new TreeMap<>();
    for (RankPod pod : allPods) {
      boolean mayBeKept =
          pod.restartsInPlace()
              && pod.attempt() > 0
              && pod.attempt() < attempt
              && ended.map(it -> it.usedPodsOf(pod.attempt())).orElse(true);
      if (pod.attempt() == attempt || mayBeKept) {
        byIndex.merge(
            pod.index(), pod, BinaryOperator.maxBy(Comparator.comparingInt(RankPod::attempt)));
      }
    }
    return List.copyOf(byIndex.values());
  }

  public String name() {
    return job.getMetadata().getName();
  }

  public MpiJobStatus status() {
    return requireNonNullElse(job.getStatus(), UNSEEN);
  }

  public Phase phase() {
    return requireNonNullElse(status().phase(), Phase.Pending);
  }

  public Reason reason() {
    return Reason.of(status().reason());
  }

  public String message() {
    return requireNonNullElse(status().message(), "the operator has not seen the job yet");
  }

  /** Whether the operator has seen the spec as it is now. */
  public boolean isObserved() {
    return status().observedGeneration()
        >= requireNonNullElse(job.getMetadata().getGeneration(), 1L);
  }

  public boolean hasFinished() {
    return isObserved() && phase().isFinal();
  }

  /** Whether a pod of the last failed attempt may be on a node that never answers. */
  public boolean mayHaveLostPods() {
    FailureStatus failure = status().failure();
    return failure != null
        && Set.of(Reason.NodeLost, Reason.PodUnreachable).contains(Reason.of(failure.reason()));
  }

  /** Of the job's template. */
  public PodSpec podSpec() {
    JsonNode template = requireNonNull(job.getSpec().template());
    return new KubernetesSerialization().convertValue(template.path("spec"), PodSpec.class);
  }

  /** The template's container that runs the ranks. */
  public Container mainContainer() {
    return podSpec().getContainers().getFirst();
  }

  /** Of the latest attempt, which in an elastic job may have fewer than the spec. */
  public int podCount() {
    AttemptStatus attempt = status().attempt();
    return attempt == null || !isObserved() ? maxPodCount() : attempt.podCount(maxPodCount());
  }

  public int maxPodCount() {
    return requireNonNullElse(job.getSpec().pods(), 1);
  }

  /** A Kubeflow job's launcher may have no slots, which only the operator works out. */
  public int rankCount() {
    return resource instanceof KubeflowJob
        ? status().ranks()
        : podCount() * requireNonNullElse(job.getSpec().ranksPerPod(), 1);
  }

  /** If not, a launcher in pod 0 decides where each rank runs, and gathers their output. */
  public boolean placesRanks() {
    return requireNonNullElse(job.getSpec().launch(), MpiJobSpec.Launch.PMI)
        == MpiJobSpec.Launch.PMI;
  }

  public List<String> transports() {
    return requireNonNullElse(status().transports(), List.of());
  }

  public List<String> warnings() {
    AttemptStatus attempt = status().attempt();
    return attempt == null ? List.of() : requireNonNullElse(attempt.warnings(), List.of());
  }

  /** How long the run has taken, less the time that it was suspended. */
  public Optional<Duration> runTime(Instant now) {
    String end = phase() == Phase.Suspended ? status().suspendTime() : status().completionTime();
    return Optional.ofNullable(status().startTime())
        .map(
            start ->
                Duration.between(Instant.parse(start), end == null ? now : Instant.parse(end)));
  }
}
