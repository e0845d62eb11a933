package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.decision.SimulatedNode.Health;
import dev.rankwire.operator.pod.JobPod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One seeded life of a job, in which the operator, the cluster and the job's owner take turns. */
final class SimulatedHistory {
  static final int BACKOFF_LIMIT = 2;
  static final int MAX_DISRUPTIONS = 3;
  private static final int STEPS = 80;
  private static final Map<Spec, JobDescription> JOBS = new HashMap<>();

  private record Spec(
      int pods, int minPods, boolean inPlace, boolean uploader, int runId, boolean suspend) {
    JobDescription describe() {
      return Jobs.job(
          ("pods: %d, minPods: %d, runId: %d, suspend: %b, backoffLimit: %d, failurePolicy:"
                  + " {maxDisruptions: %d, restartStrategy: %s}, rdma: {mode: Disabled}, %s")
              .formatted(
                  pods,
                  minPods,
                  runId,
                  suspend,
                  BACKOFF_LIMIT,
                  MAX_DISRUPTIONS,
                  inPlace ? "InPlace" : "Recreate",
                  uploader ? RemainingWorkTest.UPLOADER : Jobs.TEMPLATE));
    }
  }

  private final Random random;
  private final int podCount;
  private final int minPods;
  private final boolean inPlace;
  private final boolean hasUploader;
  private final World world;
  private final SimulatedCluster cluster;
  private final Optional<SimulatedQueue> queue;
  private final List<Observation> past = new ArrayList<>();
  private final SimulationInvariants invariants;
  private final Set<String> reasons = new HashSet<>();
  private int runId;

  SimulatedHistory(long seed) {
    // Neighbouring seeds would make the same first choices.
    random = new Random(new SplittableRandom(seed).nextLong());
    podCount = 1 + random.nextInt(4);
    minPods = random.nextBoolean() ? podCount : 1 + random.nextInt(podCount);
    inPlace = random.nextBoolean();
    hasUploader = !inPlace && random.nextInt(3) == 0;
    world = new World(job(false));
    world.otherJobWaits = random.nextInt(4) == 0;
    cluster = new SimulatedCluster(world, random);
    cluster.cachedStatus = () -> past.isEmpty() ? null : lagging().status();
    if (minPods < podCount) {
      cluster.room = random.nextInt(minPods, podCount + 1);
      cluster.ranksWatch = random.nextBoolean();
    }
    cluster.nodes.forEach(node -> node.holdPods(random.nextInt(3)));
    invariants = new SimulationInvariants(world, cluster, hasUploader);
    queue = random.nextInt(3) == 0 ? Optional.of(new SimulatedQueue(world)) : Optional.empty();
  }

  private JobDescription job(boolean suspend) {
    return JOBS.computeIfAbsent(
        new Spec(podCount, minPods, inPlace, hasUploader, runId, suspend), Spec::describe);
  }

  /** Returns the reasons that the status has given. */
  Set<String> play() {
    for (int step = 0; step < STEPS; step++) {
      // Steps are better spent on another run, or another history.
      if (hasEnded()) {
        if (random.nextInt(4) != 0) {
          return reasons;
        }
        rerun();
      }
      queue.filter(_ -> random.nextBoolean()).ifPresent(it -> it.step(random));
      past.add(observe());
      switch (random.nextInt(12)) {
        case 0, 1, 2, 3 -> reconcile(true);
        case 4, 5, 6, 7 -> anyPod().ifPresent(pod -> cluster.advance(pod, random.nextInt(3) == 0));
        case 8 -> hurry();
        case 9, 10 -> cluster.pass(5 * random.nextInt(9));
        default -> disturb();
      }
    }
    world.edit(job(false));
    world.otherJobWaits = false;
    cluster.calm = true;
    cluster.room = Integer.MAX_VALUE;
    cluster.ranksWatch = false;
    cluster.cachedStatus = () -> world.status;
    cluster.nodes.forEach(SimulatedHistory::repair);
    for (int step = 0; step < 100 && !hasEnded(); step++) {
      queue.ifPresent(SimulatedQueue::relent);
      List.copyOf(world.pods).forEach(pod -> cluster.advance(pod, false));
      reconcile(false);
      cluster.pass(10);
    }
    SimulationInvariants.check(hasEnded(), "the job ends, and leaves nothing running");
    return reasons;
  }

  private boolean hasEnded() {
    return world.status != null
        && world.status.observedGeneration() == world.generation
        && world.status.phase().isFinal()
        && world.pods.stream().noneMatch(pod -> pod.held)
        && queue.filter(SimulatedQueue::holdsQuota).isEmpty()
        && cluster.all.stream().noneMatch(each -> each.works() || each.agentRuns);
  }

  /** Lets a new attempt get as far as its ranks, which is when it would meet an old one. */
  private void hurry() {
    for (int round = 0; round < 4; round++) {
      queue.ifPresent(SimulatedQueue::admit);
      reconcile(false);
      past.add(observe());
      for (FakePod pod : List.copyOf(world.pods)) {
        SimulatedCluster.Containers own = cluster.of(pod);
        if (world.pods.contains(pod)
            && (pod.attempt == 0 || pod.isIn(world.status.attempt()))
            && (own == null || !own.ranksRun || cluster.truth.containsKey(own.attempt))) {
          cluster.advance(pod, false);
        }
      }
    }
  }

  private Observation observe() {
    cluster.publish();
    return world.observe();
  }

  private Decision decide(Observation seen) {
    return JobDecider.decide(
        withPods(seen, seen.pods().stream().map(cluster::withItsNode).toList()));
  }

  private Optional<FakePod> anyPod() {
    return world.pods.isEmpty()
        ? Optional.empty()
        : Optional.of(world.pods.get(random.nextInt(world.pods.size())));
  }

  private void disturb() {
    SimulatedNode node = cluster.nodes.get(random.nextInt(cluster.nodes.size()));
    switch (random.nextInt(minPods < podCount ? 18 : 14)) {
      case 0 -> anyPod().ifPresent(FakePod::delete);
      case 1 -> anyPod().ifPresent(this::removeByForce);
      case 2 -> world.pods.forEach(pod -> pod.foreignFinalizer = true);
      case 3, 4, 5 -> cluster.harm(node, Health.KUBELET_STOPPED);
      case 6, 7 -> cluster.harm(node, Health.CUT_OFF);
      case 8 -> cluster.harm(node, Health.SWITCHED_OFF);
      case 9 -> repair(node);
      case 10 -> world.edit(job(!world.job.lifecycle().suspend()));
      case 11 -> rerun();
      case 12 -> retire(node);
      case 13 -> cluster.restartServer();
      default -> cluster.room = random.nextInt(1, podCount + 2);
    }
    world.pods.removeIf(FakePod::gone);
  }

  private void rerun() {
    runId += runId < 3 ? 1 : 0;
    world.edit(job(false));
  }

  /** While an attempt's pods are being created, one that is absent is simply created. */
  private void removeByForce(FakePod pod) {
    pod.delete();
    pod.forced = true;
    AttemptStatus latest = world.status.attempt();
    if (latest.stage() != AttemptStatus.Stage.Creating || pod.attempt != latest.number()) {
      pod.held = pod.foreignFinalizer = false;
    }
  }

  private static void repair(SimulatedNode node) {
    if (!node.isOutOfService()) {
      node.health = Health.SOUND;
    }
  }

  /** As Kubernetes asks of an administrator, the node is switched off first. One node stays. */
  private void retire(SimulatedNode node) {
    if (node == cluster.nodes.getFirst()) {
      return;
    }
    cluster.harm(node, Health.SWITCHED_OFF);
    if (random.nextBoolean()) {
      node.taint();
    } else {
      node.deleted = true;
    }
  }

  /** What the reconciler does, with each request liable to be its last. */
  private void reconcile(boolean faulty) {
    Observation actual = observe();
    Observation seen = faulty ? stale(actual) : actual;
    Decision decision = decide(seen);
    if (faulty && decision.needsFreshObservation()) {
      seen = fresh(actual, seen.pods());
      decision = decide(seen);
    }
    BooleanSupplier survives = () -> !faulty || random.nextInt(6) != 0;
    if (!decision.status().equals(seen.status())) {
      boolean sameVersion =
          seen.generation() == world.generation && Objects.equals(seen.status(), world.status);
      if (!sameVersion || !survives.getAsBoolean()) {
        return;
      }
      invariants.beforeWrite(decision.status());
      world.write(decision.status());
      reasons.add(world.status.reason());
      Stream.ofNullable(world.status.endedAttempts())
          .forEach(ended -> reasons.add(ended.getLast().reason()));
    }
    for (Decision.PodChange change : decision.changes()) {
      if (!survives.getAsBoolean()) {
        return;
      }
      invariants.beforeChange(change);
      world.change(change);
    }
    for (Decision.WorkloadChange change : decision.workloads()) {
      if (!survives.getAsBoolean()) {
        return;
      }
      world.queue.apply(
          change, world.pods.stream().map(FakePod::facts).map(cluster::withItsNode).toList());
    }
    for (int index : decision.create()) {
      if (survives.getAsBoolean()) {
        create(decision.status().attempt(), index);
      }
    }
  }

  /** The observer reads only the cached pods, by name, if it takes them to be all. */
  private static Observation fresh(Observation actual, List<JobPod> cached) {
    if (!withPods(actual, cached).missesNoPod()) {
      return actual;
    }
    List<String> names = cached.stream().map(JobPod::name).toList();
    return withPods(
        actual, actual.pods().stream().filter(pod -> names.contains(pod.name())).toList());
  }

  private static Observation withPods(Observation seen, List<JobPod> pods) {
    return new Observation(
        seen.job(),
        seen.generation(),
        seen.status(),
        pods,
        seen.cluster(),
        seen.queue(),
        seen.server(),
        seen.refusal(),
        seen.now());
  }

  /** The caches of jobs, of pods and of Workloads lag independently. */
  private Observation stale(Observation actual) {
    Observation job = lagging();
    Observation pods = lagging();
    return new Observation(
        job.job(),
        job.generation(),
        job.status(),
        pods.pods(),
        actual.cluster(),
        SimulatedQueue.cached(job, lagging()),
        actual.server(),
        null,
        actual.now());
  }

  private Observation lagging() {
    int lag = random.nextBoolean() ? 0 : random.nextInt(25);
    return past.get(Math.max(0, past.size() - 1 - lag));
  }

  private void create(AttemptStatus attempt, int index) {
    FakePod pod = world.newPod(index);
    // The API server refuses a name that is taken.
    if (pod.attempt != 0
        || world.pods.stream().noneMatch(other -> other.name().equals(pod.name()))) {
      queue.ifPresent(it -> it.checkCreation(index));
      invariants.beforeCreation(attempt, pod);
      world.pods.add(pod);
    }
  }
}
