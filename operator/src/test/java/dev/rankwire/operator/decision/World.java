package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.DistributionStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.kueue.QueueView;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.NamespacePolicy;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PodOutcome;
import dev.rankwire.pmi.server.AttemptProgress;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Node;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One job and its pods, as the API server would hold them. */
final class World {
  static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final List<Node> ONE_NODE = List.of(Jobs.node("", "cpu: 4", ""));

  final List<FakePod> pods = new ArrayList<>();
  JobDescription job;
  long generation = 1;
  MpiJobStatus status;
  Instant now = START;
  Instant serverSince = START.minusSeconds(600);
  AttemptProgress progress = AttemptProgress.NONE;
  List<Node> nodes = ONE_NODE;
  Observation.Refusal refusal;
  boolean olderJobWaits;
  boolean otherJobWaits;
  NamespacePolicy namespace = NamespacePolicy.NONE;

  /** Null for a job in no queue. */
  SimulatedQueue queue;

  World(JobDescription job) {
    this.job = job;
  }

  static World pending(String fields) {
    World world = new World(Jobs.job(fields));
    world.settle();
    return world;
  }

  static World running(String fields) {
    World world = pending(fields);
    world.startRanks();
    return world;
  }

  void startRanks() {
    for (FakePod pod : latestPods()) {
      pod.place(now);
      pod.agentStarted = now;
    }
    progress =
        new AttemptProgress(
            latestPods().size(), true, List.of("tcp"), List.of(), null, BigInteger.ZERO);
    settle();
  }

  FakePod newPod(int index) {
    int size = status.attempt().podCount(job.podCount());
    FakePod pod = new FakePod(index < size ? status.attempt().number() : 0, index);
    pod.pods = size;
    pod.held = index < size;
    return pod;
  }

  /** Those of the latest attempt, whichever attempt created them. */
  List<FakePod> latestPods() {
    return pods.stream().filter(pod -> status != null && pod.isIn(status.attempt())).toList();
  }

  /** These pods' agents have learnt of the failure, and wait for a restart in place. */
  void agentsWait(Failure failure, int... indices) {
    agentsStop(indices);
    BigInteger pods = progress.stoppedPods();
    PodOutcome outcome = new FakePod(0, failure.pod()).outcomeOf(failure);
    progress =
        new AttemptProgress(0, true, List.of("tcp"), List.of(), null, pods, pods, outcome, false);
  }

  /** Those that this attempt created. */
  List<FakePod> podsOf(int attempt) {
    return pods.stream().filter(pod -> pod.attempt == attempt).toList();
  }

  /** The agents of these pods say that they have stopped, and no agent is connected any more. */
  void agentsStop(int... indices) {
    BigInteger stopped = BigInteger.ZERO;
    for (int index : indices) {
      stopped = stopped.setBit(index);
    }
    progress = new AttemptProgress(0, true, List.of("tcp"), List.of(), null, stopped);
  }

  void edit(JobDescription edited) {
    job = edited;
    generation++;
  }

  Observation observe() {
    return new Observation(
        job,
        generation,
        status,
        pods.stream().map(FakePod::facts).toList(),
        new Observation.ClusterCapacity(
            nodes, Jobs.RDMA_DEFAULTS, namespace, olderJobWaits, otherJobWaits || olderJobWaits),
        queue == null ? QueueView.NONE : queue.view(),
        new Observation.Server(
            "server:1",
            serverSince,
            progress,
            new DistributionStatus("distribution", "Never", List.of())),
        refusal,
        now);
  }

  /** Lets the operator act until it has nothing left to do, and returns its last decision. */
  Decision settle() {
    for (int pass = 0; pass < 10; pass++) {
      Decision decision = JobDecider.decide(observe());
      if (decision.status().equals(status)
          && decision.changes().isEmpty()
          && decision.workloads().isEmpty()
          && decision.create().isEmpty()) {
        return decision;
      }
      write(decision.status());
      decision.changes().forEach(this::change);
      decision.workloads().forEach(change -> queue.apply(change, observe().pods()));
      decision.create().forEach(index -> pods.add(newPod(index)));
    }
    throw new AssertionError("the operator does not come to rest: " + status);
  }

  /** Time passes, and the operator wakes only when it asked to. */
  MpiJobStatus after(long seconds) {
    Instant until = now.plusSeconds(seconds);
    for (Instant wake = settle().recheck();
        wake != null && !wake.isAfter(until);
        wake = settle().recheck()) {
      assertThat(wake).isAfter(now);
      now = wake;
    }
    now = until;
    return status;
  }

  void write(MpiJobStatus next) {
    if (status != null
        && status.attempt() != null
        && status.attempt().number() != next.attempt().number()) {
      progress = AttemptProgress.NONE;
      refusal = null;
    }
    status = next;
  }

  void change(Decision.PodChange change) {
    for (FakePod pod : pods) {
      if (pod.name().equals(change.pod())) {
        switch (change.action()) {
          case STOP -> pod.activity = JobPod.Activity.STOPPING;
          case UNGATE -> pod.obstacle = null;
          case DELETE -> pod.delete();
          case FORCE_DELETE -> pod.forced = true;
          case RELEASE -> pod.held = false;
        }
      }
    }
    pods.removeIf(FakePod::gone);
  }

  /** Every pod that still runs ends with this failure. */
  void failAll(Failure failure) {
    pods.stream()
        .filter(pod -> pod.exit == null && !pod.facts().onLostNode())
        .forEach(pod -> pod.fail(failure));
    pods.removeIf(FakePod::gone);
  }

  List<String> trueConditions() {
    return status.conditions().stream()
        .filter(condition -> condition.getStatus().equals("True"))
        .map(Condition::getType)
        .toList();
  }
}
