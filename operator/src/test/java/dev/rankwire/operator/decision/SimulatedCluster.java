package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.decision.SimulatedNode.Health;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.NodeReading;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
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

    /** The attempt that the agent is in, and its size. A restart in place changes both. */
    int attempt;

    int pods;
    List<Containers> peers = List.of();
    boolean awaitsRestart;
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
      attempt = pod.attempt;
      pods = pod.pods;
    }

    boolean works() {
      return ranksRun || uploaderRuns;
    }

    boolean answers() {
      return agentRuns && !awaitsRestart && node.hasNetwork();
    }
  }

  final List<SimulatedNode> nodes = Stream.of("n0", "n1", "n2").map(SimulatedNode::new).toList();
  final List<Containers> all = new ArrayList<>();

  /** How each attempt's ranks really ended, once they have. */
  final Map<Integer, Optional<Failure>> truth = new HashMap<>();

  private final World world;
  private final Random random;
  private final boolean hasUploader;

  private final SimulatedServer server = new SimulatedServer();

  /** How many of the job's pods other jobs leave room for. */
  int room = Integer.MAX_VALUE;

  /** Whether the ranks watch for termination, and run for long enough that the job may grow. */
  boolean ranksWatch;

  /** Whether the scheduler has no more bad luck. The first node is never retired. */
  boolean calm;

  /** The status as the server's cache has it. */
  Supplier<MpiJobStatus> cachedStatus;

  SimulatedCluster(World world, Random random) {
    this.world = world;
    this.random = random;
    cachedStatus = () -> world.status;
    hasUploader = !world.job.otherContainers(0).isEmpty();
  }

  List<Containers> of(int attempt) {
    List<Containers> found = new ArrayList<>(4);
    for (Containers each : all) {
      if (each.attempt == attempt) {
        found.add(each);
      }
    }
    return found;
  }

  /** Null for a pod that has no node. */
  Containers of(FakePod pod) {
    for (Containers each : all) {
      if (each.pod == pod) {
        return each;
      }
    }
    return null;
  }

  /** Brings the world's nodes and its server's view up to date. */
  void publish() {
    world.nodes = nodes.stream().filter(node -> !node.deleted).map(node -> node.node).toList();
    int latest =
        world.status == null || world.status.attempt() == null
            ? 0
            : world.status.attempt().number();
    world.progress = server.progress(latest, of(latest), ranksWatch);
  }

  JobPod withItsNode(JobPod pod) {
    for (SimulatedNode node : nodes) {
      if (pod.placement() != null && node.name.equals(pod.placement().node())) {
        return NodeReading.apply(pod, node.deleted ? null : node.node, world.now);
      }
    }
    return pod;
  }

  void restartServer() {
    server.restart();
    world.serverSince = world.now;
  }

  void harm(SimulatedNode node, Health health) {
    node.health = health.compareTo(node.health) > 0 ? health : node.health;
    for (Containers each : all) {
      if (each.node == node && health == Health.SWITCHED_OFF && each.started) {
        each.lostPower = true;
        each.agentRuns = each.awaitsRestart = each.ranksRun = each.uploaderRuns = false;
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
    return own.peers.stream()
        .filter(peer -> (peer.pod.index == 0) != (own.pod.index == 0))
        .anyMatch(
            peer ->
                !own.answers()
                    || !peer.answers()
                    || peer.attempt != own.attempt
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
    truth.putIfAbsent(own.attempt, Optional.of(why));
    if (own.ranksKilledAt == null) {
      own.ranksKilledAt = world.now.plus(FakePod.GRACE);
    }
  }

  private void endAgent(Containers own) {
    boolean failed = truth.get(own.attempt).isPresent();
    if (own.answers() && failed) {
      server.hearStopped(own);
    }
    boolean signalled = own.allKilledAt != null;
    own.awaitsRestart =
        own.agentRuns && failed && !signalled && world.job.lifecycle().restartsInPlace();
    own.agentRuns = own.awaitsRestart;
    own.ranksRun = false;
    own.ranksKilledAt = own.silentSince = null;
  }

  /** The agent asks the server what follows. With no network, it gives up sooner or later. */
  private void askForRestart(Containers own) {
    if (own.allKilledAt != null || (!own.node.hasNetwork() && random.nextInt(4) == 0)) {
      own.agentRuns = own.awaitsRestart = false;
      return;
    }
    if (!own.node.hasNetwork()) {
      return;
    }
    server.hearWaiting(own, own.pod.outcomeOf(truth.get(own.attempt).orElseThrow()));
    MpiJobStatus cached = cachedStatus.get();
    if (cached == null || cached.attempt() == null) {
      return;
    }
    Succession.after(own.attempt, cached.attempt())
        .ifPresent(
            next -> {
              own.awaitsRestart = false;
              own.agentRuns = next.keeps().test(own.pod.index);
              if (own.agentRuns) {
                assertThat(own.pod.isIn(cached.attempt())).as("only a kept pod goes on").isTrue();
                own.attempt = next.attempt();
                own.pods = next.pods();
              }
            });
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
    Containers own = of(pod);
    hearTheKubelet(own);
    if (own.awaitsRestart) {
      askForRestart(own);
    } else if (own.agentRuns) {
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
    SimulatedNode node = calm ? nodes.getFirst() : nodes.get(random.nextInt(nodes.size()));
    if (pod.deleted) {
      return;
    }
    long placed =
        world.pods.stream()
            .filter(other -> other.placement != null && other.activity != JobPod.Activity.FINISHED)
            .count();
    if (placed >= room || node.isOutOfService() || (world.otherJobWaits && random.nextBoolean())) {
      pod.obstacle = new StatusReason(Reason.Unschedulable, "no node is free");
    } else {
      pod.obstacle = null;
      pod.placement = new JobPod.Placement(node.name, world.now, JobPod.NodeState.REACHABLE);
      all.add(new Containers(pod, node));
    }
  }

  private void advanceAgent(Containers own, boolean programFails) {
    int number = own.attempt;
    List<Containers> peers = of(number);
    AttemptStatus latest = world.status.attempt();
    boolean together = peers.size() == own.pods && peers.stream().allMatch(Containers::answers);
    Optional<Failure> outcome = truth.getOrDefault(number, Optional.of(LOST));
    if (own.ranksKilledAt != null || outcome.isEmpty()) {
      endAgent(own);
    } else if (together && truth.containsKey(number)) {
      stopRanks(own, outcome.orElseThrow());
    } else if (together && own.ranksRun && latest.live()) {
      if (ranksWatch && random.nextInt(8) != 0) {
        return;
      }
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
    assertThat(attempt)
        .as("the ranks' pods are those of the status, and agree on their number")
        .allMatch(
            each ->
                each.pod.isIn(world.status.attempt())
                    && each.pods == world.status.attempt().placement().pods());
    for (Containers each : attempt) {
      each.peers = attempt;
      each.ranksRun = true;
      each.uploaderRuns = hasUploader;
    }
  }

  private void advanceKubelet(Containers own) {
    FakePod pod = own.pod;
    if (own.lostPower) {
      pod.activity = JobPod.Activity.FINISHED;
      pod.disruption = new StatusReason(Reason.PodDisrupted, "lost its container");
    } else if (!own.started && own.allKilledAt == null && pod.attempt != 0) {
      own.started = own.agentRuns = true;
      pod.agentStarted = world.now;
    } else if (!own.agentRuns) {
      if (own.started && pod.exit == null) {
        JobPod.Activity before = pod.activity;
        int stamp = world.job.lifecycle().restartsInPlace() ? own.attempt : 0;
        pod.end(
            truth.get(own.attempt).map(pod::outcomeOf).orElse(FakePod.SUCCESS).ofAttempt(stamp));
        pod.activity = before;
      }
      if (!own.uploaderRuns) {
        pod.endContainer("uploader", 0);
        pod.activity = JobPod.Activity.FINISHED;
      }
    }
  }
}
