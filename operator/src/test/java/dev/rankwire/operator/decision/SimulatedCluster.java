package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.decision.SimulatedNode.Health;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.NodeReading;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.server.AttemptProgress;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The processes that really run on the nodes, of which the {@link World}'s pods tell only what
 * kubelets report. Left to the passing of time, each stops as late as it may.
 */
final class SimulatedCluster {
  private static final Failure LOST =
      new Failure(Failure.Kind.POD_LOST, 0, Failure.NO_RANK, 1, "lost its link");

  /** One pod's containers on its node. They do not go when the pod leaves the API. */
  static final class Containers {
    final FakePod pod;
    final SimulatedNode node;
    boolean started;
    boolean agentRuns;
    boolean ranksRun;
    boolean uploaderRuns;
    boolean uploaded;
    boolean lostPower;
    Instant silentSince;
    Instant ranksKilledAt;
    Instant allKilledAt;

    Containers(FakePod pod, SimulatedNode node) {
      this.pod = pod;
      this.node = node;
    }

    boolean works() {
      return ranksRun || uploaderRuns;
    }

    boolean answers() {
      return agentRuns && node.hasNetwork();
    }
  }

  final List<SimulatedNode> nodes = Stream.of("n0", "n1", "n2").map(SimulatedNode::new).toList();
  final List<Containers> all = new ArrayList<>();

  /** How each attempt's ranks really ended, once they have. */
  final Map<Integer, Optional<Failure>> truth = new HashMap<>();

  private final World world;
  private final Random random;
  private final boolean hasUploader;

  /** What agents have told the present server, by attempt. */
  private final Map<Integer, BigInteger> words = new HashMap<>();

  SimulatedCluster(World world, Random random) {
    this.world = world;
    this.random = random;
    hasUploader = !world.job.otherContainers(0).isEmpty();
  }

  List<Containers> of(int attempt) {
    return all.stream().filter(each -> each.pod.attempt == attempt).toList();
  }

  /** Brings the world's nodes and its server's view up to date. */
  void publish() {
    world.nodes = nodes.stream().filter(node -> !node.deleted).map(node -> node.node).toList();
    int latest =
        world.status == null || world.status.attempt() == null
            ? 0
            : world.status.attempt().number();
    List<Containers> attempt = of(latest);
    world.progress =
        new AttemptProgress(
            (int) attempt.stream().filter(Containers::answers).count(),
            !attempt.isEmpty()
                && attempt.stream().allMatch(each -> each.ranksRun && each.answers()),
            List.of(),
            List.of(),
            null,
            words.getOrDefault(latest, BigInteger.ZERO));
  }

  JobPod withItsNode(JobPod pod) {
    return nodes.stream()
        .filter(node -> pod.placement() != null && node.name.equals(pod.placement().node()))
        .findFirst()
        .map(node -> NodeReading.apply(pod, node.deleted ? null : node.node, world.now))
        .orElse(pod);
  }

  void restartServer() {
    words.clear();
    world.serverSince = world.now;
  }

  void harm(SimulatedNode node, Health health) {
    node.health = health.compareTo(node.health) > 0 ? health : node.health;
    for (Containers each : all) {
      if (each.node == node && health == Health.SWITCHED_OFF && each.started) {
        each.lostPower = true;
        each.agentRuns = each.ranksRun = each.uploaderRuns = false;
      }
    }
  }

  void pass(int seconds) {
    for (int passed = 0; passed < seconds; passed += 5) {
      world.now = world.now.plusSeconds(5);
      nodes.forEach(node -> node.report(world.now));
      all.stream().filter(each -> each.agentRuns || each.uploaderRuns).forEach(this::obeyTheClock);
    }
  }

  private void obeyTheClock(Containers own) {
    hearTheKubelet(own);
    if (own.ranksRun && own.silentSince == null && hasLostAPeer(own)) {
      own.silentSince = world.now;
    }
    if (own.silentSince != null && hasCome(own.silentSince.plus(AgentContract.POD_SILENCE))) {
      stopRanks(own, LOST);
    }
    if (hasCome(own.ranksKilledAt)) {
      endAgent(own);
    }
    own.uploaderRuns &= !hasCome(own.allKilledAt);
  }

  /** Pod 0's word to stop may be lost, so the others may learn of it only by its silence. */
  private boolean hasLostAPeer(Containers own) {
    return of(own.pod.attempt).stream()
        .filter(peer -> (peer.pod.index == 0) != (own.pod.index == 0))
        .anyMatch(
            peer ->
                !own.answers()
                    || !peer.answers()
                    || (peer.pod.index == 0 && peer.ranksKilledAt != null));
  }

  private void hearTheKubelet(Containers own) {
    boolean unwanted =
        own.pod.deleted
            || own.pod.activity == JobPod.Activity.STOPPING
            || !world.pods.contains(own.pod);
    if (unwanted && own.node.hasKubelet() && own.allKilledAt == null) {
      own.allKilledAt = world.now.plus(FakePod.GRACE);
      stopRanks(own, LifecycleTest.TERMINATED);
    }
  }

  private void stopRanks(Containers own, Failure why) {
    truth.putIfAbsent(own.pod.attempt, Optional.of(why));
    if (own.ranksKilledAt == null) {
      own.ranksKilledAt = world.now.plus(FakePod.GRACE);
    }
  }

  private void endAgent(Containers own) {
    if (own.answers() && truth.get(own.pod.attempt).isPresent()) {
      words.merge(own.pod.attempt, BigInteger.ZERO.setBit(own.pod.index), BigInteger::or);
    }
    own.agentRuns = own.ranksRun = false;
  }

  private boolean hasCome(Instant time) {
    return time != null && !world.now.isBefore(time);
  }

  /** The scheduler, the kubelet or the agent takes the pod's next step. */
  void advance(FakePod pod, boolean programFails) {
    if (pod.placement == null) {
      schedule(pod);
      return;
    }
    Containers own = all.stream().filter(each -> each.pod == pod).findFirst().orElseThrow();
    hearTheKubelet(own);
    if (own.agentRuns) {
      advanceAgent(own, programFails);
    } else if (own.uploaderRuns && random.nextBoolean()) {
      own.uploaderRuns = false;
      own.uploaded = own.allKilledAt == null;
    }
    if (own.node.hasKubelet() && pod.activity != JobPod.Activity.FINISHED) {
      advanceKubelet(own);
    } else if (own.node.deleted) {
      // Kubernetes collects the pods of a deleted node.
      pod.delete();
      pod.forced = true;
      pod.activity = JobPod.Activity.FINISHED;
    }
    world.pods.removeIf(FakePod::gone);
  }

  private void schedule(FakePod pod) {
    SimulatedNode node = nodes.get(random.nextInt(nodes.size()));
    if (pod.deleted) {
      return;
    }
    if (node.isOutOfService() || (world.otherJobWaits && random.nextBoolean())) {
      pod.obstacle = new StatusReason(Reason.Unschedulable, "no node is free");
    } else {
      pod.obstacle = null;
      pod.placement = new JobPod.Placement(node.name, world.now, JobPod.NodeState.REACHABLE);
      all.add(new Containers(pod, node));
    }
  }

  private void advanceAgent(Containers own, boolean programFails) {
    int number = own.pod.attempt;
    List<Containers> peers = of(number);
    AttemptStatus latest = world.status.attempt();
    boolean together =
        peers.size() == world.job.podCount() && peers.stream().allMatch(Containers::answers);
    Optional<Failure> outcome = truth.getOrDefault(number, Optional.of(LOST));
    if (own.ranksKilledAt != null || outcome.isEmpty()) {
      endAgent(own);
    } else if (together && truth.containsKey(number)) {
      stopRanks(own, outcome.orElseThrow());
    } else if (together && own.ranksRun && latest.live()) {
      truth.put(
          number,
          programFails
              ? Optional.of(
                  new Failure(Failure.Kind.EXITED, own.pod.index, own.pod.index, 1, "failed"))
              : Optional.empty());
    } else if (together
        && !own.ranksRun
        && latest.number() == number
        && latest.placement() != null) {
      // A server whose cache lags starts them even if the attempt has just ended.
      startRanks(peers);
    } else if (own.answers() && (number < latest.number() || !latest.live())) {
      stopRanks(own, LifecycleTest.TERMINATED);
    }
  }

  private void startRanks(List<Containers> attempt) {
    assertThat(all).as("never two attempts running").noneMatch(Containers::works);
    for (Containers each : attempt) {
      each.ranksRun = true;
      each.uploaderRuns = hasUploader;
    }
  }

  private void advanceKubelet(Containers own) {
    FakePod pod = own.pod;
    if (own.lostPower) {
      pod.activity = JobPod.Activity.FINISHED;
      pod.disruption = new StatusReason(Reason.PodDisrupted, "lost its container");
    } else if (!own.started && own.allKilledAt == null) {
      own.started = own.agentRuns = true;
      pod.agentStarted = world.now;
    } else if (!own.agentRuns) {
      if (own.started && pod.exit == null) {
        JobPod.Activity before = pod.activity;
        truth.get(pod.attempt).ifPresentOrElse(pod::fail, pod::succeed);
        pod.activity = before;
      }
      if (!own.uploaderRuns) {
        pod.endContainer("uploader", 0);
        pod.activity = JobPod.Activity.FINISHED;
      }
    }
  }
}
