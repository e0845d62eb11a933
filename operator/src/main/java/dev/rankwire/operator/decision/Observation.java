package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.DistributionStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import dev.rankwire.operator.kueue.QueueView;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.NamespacePolicy;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.server.AttemptProgress;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a decision may know.
 *
 * @param pods the pods of all the job's attempts, by index
 * @param refusal why the latest attempt's objects could not be created, if so
 * @param now in whole seconds
 */
public record Observation(
    JobDescription job,
    long generation,
    @Nullable MpiJobStatus status,
    List<JobPod> pods,
    ClusterCapacity cluster,
    QueueView queue,
    Server server,
    @Nullable Refusal refusal,
    Instant now) {

  /**
   * The cluster as this job competes for it.
   *
   * @param olderJobWaits whether an older job that could fit waits for room
   * @param otherJobWaits whether any other such job does
   */
  public record ClusterCapacity(
      List<Node> nodes,
      RdmaSpec rdmaDefaults,
      NamespacePolicy namespace,
      boolean olderJobWaits,
      boolean otherJobWaits) {}

  /**
   * The PMI server's view of the latest attempt.
   *
   * @param since when this server started, before which it can know nothing
   * @param distribution what this operator puts in the pods that it creates
   */
  public record Server(
      String address, Instant since, AttemptProgress progress, DistributionStatus distribution) {}

  /**
   * A refusal to create something.
   *
   * @param permanent whether only an edit to the job can help
   * @param countsFinishedPods whether it comes from a quota that even finished pods use up
   */
  public record Refusal(
      StatusReason statusReason, boolean permanent, boolean countsFinishedPods, Instant time) {
    public Refusal(StatusReason statusReason, boolean permanent, Instant time) {
      this(statusReason, permanent, false, time);
    }
  }

  /**
   * Given a fresh status, whether every pod that could still run is among {@link #pods}, however
   * stale those are. An attempt is written before its pods, and only once all earlier pods ended.
   */
  public boolean missesNoPod() {
    if (status == null || status.attempt() == null) {
      return true;
    }
    // Only for these is the spec certain to be the one that the attempt was made from.
    boolean current =
        status.attempt().live() || (status.phase() != null && status.phase().isFinal());
    return current
        && Objects.equals(status.runId(), job.lifecycle().runId())
        && !job.roles().isEmpty()
        // A smaller attempt may have a placeholder, or pods that it did not keep.
        && status.attempt().podCount(job.podCount()) == job.podCount()
        && absentFrom(status.attempt()).isEmpty();
  }

  /** A role's pods as the scheduler will see them, less RDMA. */
  PodSpec podSpecOf(Role role) {
    PodSpec pod = cluster.namespace().withDefaults(role.template().getSpec());
    queue.restrict(pod, role);
    return pod;
  }

  /** Whether {@code attempt} is the observed one, to which the refusal and the progress belong. */
  boolean knows(AttemptStatus attempt) {
    return status != null
        && status.attempt() != null
        && status.attempt().number() == attempt.number();
  }

  /** Whether the pod's agent has said that it has stopped this attempt, and waits for the next. */
  boolean awaitsRestart(AttemptStatus attempt, JobPod pod) {
    return knows(attempt) && server.progress().awaitsRestart(pod.index());
  }

  /** The job at the size that this attempt has. */
  JobDescription jobAsIn(@Nullable AttemptStatus attempt) {
    return attempt == null ? job : job.withPods(attempt.podCount(job.podCount()));
  }

  List<JobPod> podsOf(AttemptStatus attempt) {
    return pods.stream().filter(pod -> pod.isIn(attempt)).toList();
  }

  /** The containers besides the ranks' own that are part of this pod's work. */
  List<String> otherContainersOf(AttemptStatus attempt, int podIndex) {
    if (!job.awaitsPod(podIndex)) {
      return List.of();
    }
    return attempt.placement() == null
        ? job.otherContainers(podIndex)
        : attempt.placement().otherContainersOf(podIndex);
  }

  /** Whether this pod's main container may have work of its own left when its agent has ended. */
  boolean outlastsAgent(int podIndex) {
    return job.awaitsEntrypoint(podIndex);
  }

  /** The indices for which {@code attempt} has no pod. */
  List<Integer> absentFrom(AttemptStatus attempt) {
    return absentFrom(attempt, attempt.podCount(job.podCount()));
  }

  /** The same for an attempt of so many pods, which need not be what the spec says now. */
  List<Integer> absentFrom(AttemptStatus attempt, int podCount) {
    BitSet absent = new BitSet();
    absent.set(0, podCount);
    podsOf(attempt).forEach(pod -> absent.clear(pod.index()));
    return absent.stream().boxed().toList();
  }
}
