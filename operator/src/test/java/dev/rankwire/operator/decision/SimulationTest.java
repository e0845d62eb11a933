package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.decision.SimulatedNode.Health;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.pmi.protocol.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

/**
 * Drives the decision function through random histories: caches that lag, writes that are lost,
 * operators that die between two requests, and everything that can happen to a pod, a node or a
 * Workload.
 */
class SimulationTest {
  private static final int BATCHES = 10;
  private static final int HISTORIES_PER_BATCH = 1000;
  private static final int STEPS = 80;
  private static final int BACKOFF_LIMIT = 1;
  private static final int MAX_DISRUPTIONS = 2;
  private static final Map<String, JobDescription> JOBS = new HashMap<>();

  /** In batches, so that the time-out finds a hang and not a busy machine. */
  @RepeatedTest(BATCHES)
  void everyHistoryKeepsTheInvariantsAndEnds(RepetitionInfo batch) {
    long first = (batch.getCurrentRepetition() - 1L) * HISTORIES_PER_BATCH;
    Set<String> reasons = new TreeSet<>();
    for (long seed = first; seed < first + HISTORIES_PER_BATCH; seed++) {
      try {
        reasons.addAll(new History(seed).play());
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("history with seed " + seed, e);
      }
    }
    assertThat(reasons)
        .contains(
            "RanksSucceeded",
            "RankFailed",
            "PodDeleted",
            "NodeLost",
            "Suspended",
            "Rerun",
            "PodsGivenBack",
            "Queued",
            "Evicted",
            "Deactivated",
            "AwaitingContainers",
            "StopUnconfirmed");
  }

  private static final class History {
    private final Random random;
    private final int podCount;
    private final boolean hasUploader;
    private final World world;
    private final SimulatedCluster cluster;
    private final Optional<SimulatedQueue> queue;
    private final List<Observation> past = new ArrayList<>();
    private final Set<String> everCreated = new HashSet<>();
    private final Set<Integer> counted = new HashSet<>();
    private final Set<String> reasons = new HashSet<>();
    private int runId;

    History(long seed) {
      random = new Random(seed);
      podCount = 1 + random.nextInt(3);
      hasUploader = random.nextInt(3) == 0;
      world = new World(job(false));
      world.otherJobWaits = random.nextInt(4) == 0;
      cluster = new SimulatedCluster(world, random);
      queue = random.nextInt(3) == 0 ? Optional.of(new SimulatedQueue(world)) : Optional.empty();
    }

    private JobDescription job(boolean suspend) {
      return JOBS.computeIfAbsent(
          "pods: %d, runId: %d, suspend: %b, backoffLimit: %d, failurePolicy: {maxDisruptions: %d}, %s"
              .formatted(
                  podCount,
                  runId,
                  suspend,
                  BACKOFF_LIMIT,
                  MAX_DISRUPTIONS,
                  hasUploader ? RemainingWorkTest.UPLOADER : Jobs.TEMPLATE),
          Jobs::job);
    }

    /** Returns the reasons that the status has given. */
    Set<String> play() {
      for (int step = 0; step < STEPS; step++) {
        queue.filter(_ -> random.nextBoolean()).ifPresent(it -> it.step(random));
        past.add(observe());
        switch (random.nextInt(12)) {
          case 0, 1, 2, 3 -> reconcile(true);
          case 4, 5, 6, 7 ->
              anyPod().ifPresent(pod -> cluster.advance(pod, random.nextInt(3) == 0));
          case 8 -> hurry();
          case 9, 10 -> cluster.pass(5 * random.nextInt(9));
          default -> disturb();
        }
      }
      world.edit(job(false));
      world.otherJobWaits = false;
      cluster.nodes.forEach(History::repair);
      for (int step = 0; step < 100 && !hasEnded(); step++) {
        queue.ifPresent(SimulatedQueue::relent);
        List.copyOf(world.pods).forEach(pod -> cluster.advance(pod, false));
        reconcile(false);
        cluster.pass(10);
      }
      assertThat(hasEnded()).as("%s has ended", world.status).isTrue();
      return reasons;
    }

    private boolean hasEnded() {
      return world.status != null
          && world.status.observedGeneration() == world.generation
          && world.status.phase().isFinal()
          && world.pods.stream().noneMatch(pod -> pod.held)
          && queue.filter(SimulatedQueue::holdsQuota).isEmpty()
          && cluster.all.stream().noneMatch(SimulatedCluster.Containers::works);
    }

    /** Lets a new attempt get as far as its ranks, which is when it would meet an old one. */
    private void hurry() {
      for (int round = 0; round < 4; round++) {
        queue.ifPresent(SimulatedQueue::admit);
        reconcile(false);
        world.podsOf(world.status.attempt() == null ? 0 : world.status.attempt().number()).stream()
            .filter(pod -> cluster.of(pod.attempt).stream().noneMatch(each -> each.ranksRun))
            .forEach(pod -> cluster.advance(pod, false));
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
      switch (random.nextInt(14)) {
        case 0 -> anyPod().ifPresent(FakePod::delete);
        case 1 -> anyPod().ifPresent(this::removeByForce);
        case 2 -> world.pods.forEach(pod -> pod.foreignFinalizer = true);
        case 3, 4, 5 -> cluster.harm(node, Health.KUBELET_STOPPED);
        case 6, 7 -> cluster.harm(node, Health.CUT_OFF);
        case 8 -> cluster.harm(node, Health.SWITCHED_OFF);
        case 9 -> repair(node);
        case 10 -> world.edit(job(!world.job.lifecycle().suspend()));
        case 11 -> {
          runId += runId < 3 ? 1 : 0;
          world.edit(job(false));
        }
        case 12 -> retire(node);
        default -> cluster.restartServer();
      }
      world.pods.removeIf(FakePod::gone);
    }

    /** While an attempt's pods are being created, one that is absent is simply created. */
    private void removeByForce(FakePod pod) {
      pod.delete();
      pod.forced = true;
      if (world.status.attempt().stage() != AttemptStatus.Stage.Creating) {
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
      if (decision.needsFreshObservation()) {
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
        checkTransition(world.status, decision.status());
        world.write(decision.status());
        reasons.add(world.status.reason());
        Stream.ofNullable(world.status.endedAttempts())
            .forEach(ended -> reasons.add(ended.getLast().reason()));
      }
      for (Decision.PodChange change : decision.changes()) {
        if (!survives.getAsBoolean()) {
          return;
        }
        assertThat(
                world.status.attempt().live()
                    && change.pod().startsWith("heat-" + world.status.attempt().number() + "-"))
            .as("changes a live attempt's pod")
            .isFalse();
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
          create(new FakePod(decision.status().attempt().number(), index));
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
      Observation job = past.get(Math.max(0, past.size() - 1 - lag()));
      Observation pods = past.get(Math.max(0, past.size() - 1 - lag()));
      return new Observation(
          job.job(),
          job.generation(),
          job.status(),
          pods.pods(),
          actual.cluster(),
          SimulatedQueue.cached(job, past.get(Math.max(0, past.size() - 1 - lag()))),
          actual.server(),
          null,
          actual.now());
    }

    private int lag() {
      return random.nextBoolean() ? 0 : random.nextInt(25);
    }

    private void create(FakePod pod) {
      assertThat(everCreated.add(pod.name())).as("%s is created once", pod.name()).isTrue();
      assertThat(world.status.attempt().number())
          .as("the attempt is written first")
          .isEqualTo(pod.attempt);
      assertThat(cluster.all)
          .as("no earlier attempt runs")
          .noneMatch(other -> other.pod.attempt != pod.attempt && other.works());
      queue.ifPresent(it -> it.checkCreation(pod.index));
      world.pods.add(pod);
    }

    private void checkTransition(MpiJobStatus before, MpiJobStatus after) {
      if (before == null || !before.runId().equals(after.runId())) {
        assertThat(after.restarts()).isZero();
        return;
      }
      if (before.phase().isFinal()) {
        assertThat(
                List.of(
                    after.phase(),
                    after.message(),
                    after.restarts(),
                    after.attempt().number(),
                    after.completionTime()))
            .isEqualTo(
                List.of(
                    before.phase(),
                    before.message(),
                    before.restarts(),
                    before.attempt().number(),
                    before.completionTime()));
        return;
      }
      int failures = after.restarts() - after.disruptions();
      assertThat(failures).isBetween(0, BACKOFF_LIMIT);
      assertThat(after.disruptions()).isBetween(before.disruptions(), MAX_DISRUPTIONS);
      assertThat(after.restarts() - before.restarts()).isBetween(0, 1);
      if (before.queue() != null && after.queue().evictions() > before.queue().evictions()) {
        assertThat(after.restarts()).as("an eviction is free").isEqualTo(before.restarts());
      }
      if (after.restarts() > before.restarts()) {
        assertThat(counted.add(before.attempt().number())).as("a restart is counted once").isTrue();
      }
      if (failures > before.restarts() - before.disruptions()) {
        assertThat(cluster.truth.get(before.attempt().number()).orElseThrow().kind())
            .isEqualTo(Failure.Kind.EXITED);
      }
      if (after.phase() == Phase.Succeeded) {
        assertThat(cluster.truth.get(after.attempt().number())).isEmpty();
        assertThat(cluster.of(after.attempt().number()))
            .as("all work is done")
            .allMatch(each -> each.uploaded == hasUploader);
      }
    }
  }
}
