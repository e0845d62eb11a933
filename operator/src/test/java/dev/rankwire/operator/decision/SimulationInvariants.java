package dev.rankwire.operator.decision;

import static dev.rankwire.operator.decision.SimulatedHistory.BACKOFF_LIMIT;
import static dev.rankwire.operator.decision.SimulatedHistory.MAX_DISRUPTIONS;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.decision.SimulatedCluster.Containers;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.pmi.protocol.Failure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What must hold of each of the operator's requests, given what really runs on the nodes. */
final class SimulationInvariants {
  private final World world;
  private final SimulatedCluster cluster;
  private final boolean hasUploader;
  private final Set<String> everCreated = new HashSet<>();
  private final Set<Integer> counted = new HashSet<>();

  SimulationInvariants(World world, SimulatedCluster cluster, boolean hasUploader) {
    this.world = world;
    this.cluster = cluster;
    this.hasUploader = hasUploader;
  }

  /** AssertJ would take a good part of a history's time. */
  static void check(boolean holds, String invariant) {
    if (!holds) {
      throw new AssertionError("broken: " + invariant);
    }
  }

  void beforeCreation(AttemptStatus decided, FakePod pod) {
    check(world.status.attempt().number() == decided.number(), "the attempt is written first");
    check(pod.index < world.job.podCount(), "no pod is beyond spec.pods");
    if (pod.attempt != 0) {
      check(everCreated.add(pod.name()), "a pod is created once");
      check(pod.isIn(decided), "a kept pod's index gets no second pod");
    }
    checkNoEarlierAttemptRuns(decided);
  }

  void beforeChange(Decision.PodChange change) {
    check(
        !world.status.attempt().live()
            || world.latestPods().stream().noneMatch(pod -> pod.name().equals(change.pod())),
        "a live attempt's pods are left alone");
  }

  void beforeWrite(MpiJobStatus after) {
    MpiJobStatus before = world.status;
    boolean sameRun = before != null && before.runId().equals(after.runId());
    AttemptStatus earlier = before == null ? null : before.attempt();
    if (after.attempt() != null
        && (earlier == null || earlier.number() != after.attempt().number())) {
      checkOpening(earlier, after);
      check(sameRun || !after.attempt().restartedInPlace(), "a new run gets new pods");
    }
    if (!sameRun) {
      check(after.restarts() == 0, "a run starts with no restart");
    } else if (before.phase().isFinal()) {
      check(outcomeOf(before).equals(outcomeOf(after)), "an outcome is final");
    } else {
      checkCounts(before, after);
      if (after.phase() == Phase.Succeeded) {
        checkSuccess(after.attempt());
      }
    }
  }

  private void checkNoEarlierAttemptRuns(AttemptStatus attempt) {
    for (Containers each : cluster.all) {
      check(each.attempt == attempt.number() || !each.works(), "no earlier attempt runs");
    }
  }

  private void checkOpening(AttemptStatus earlier, MpiJobStatus after) {
    AttemptStatus opened = after.attempt();
    int size = opened.podCount(world.job.podCount());
    checkNoEarlierAttemptRuns(opened);
    check(size >= world.job.minPodCount() && size <= world.job.podCount(), "the size is allowed");
    check(after.ranks() == size, "the status has the attempt's ranks");
    if (world.queue != null) {
      world.queue.checkCreation(size - 1);
    }
    if (!opened.restartedInPlace()) {
      return;
    }
    check(world.job.lifecycle().restartsInPlace(), "pods are kept only on request");
    for (FakePod pod : world.pods) {
      Containers own = cluster.of(pod);
      boolean waited = pod.isIn(earlier) && world.progress.awaitsRestart(pod.index);
      if (pod.isIn(opened)) {
        check(waited && pod.held && !pod.deleted, "a kept pod has asked to go on, and can");
      } else if (waited && pod.index < size && pod.held && pod.disruption == null) {
        check(
            !own.awaitsRestart
                || cluster.withItsNode(pod.facts()).onLostNode()
                || pod.activity != JobPod.Activity.ACTIVE,
            "only lost pods are replaced");
      }
    }
  }

  private void checkCounts(MpiJobStatus before, MpiJobStatus after) {
    int failures = after.restarts() - after.disruptions();
    int more = after.restarts() - before.restarts();
    check(failures >= 0 && failures <= BACKOFF_LIMIT, "backoffLimit holds");
    check(
        after.disruptions() >= before.disruptions() && after.disruptions() <= MAX_DISRUPTIONS,
        "maxDisruptions holds");
    check(
        more == 0 || (more == 1 && counted.add(before.attempt().number())),
        "a restart is counted once");
    if (before.queue() != null && after.queue().evictions() > before.queue().evictions()) {
      check(more == 0, "an eviction is free");
    }
    Reason reason = Reason.of(after.reason());
    if (reason == Reason.Shrinking || reason == Reason.Growing) {
      check(more == 0, "a change of size is free");
    }
    if (reason == Reason.Shrinking && before.attempt().live()) {
      check(
          cluster.of(before.attempt().number()).stream().noneMatch(Containers::works),
          "no work is ended to shrink");
    }
    if (reason == Reason.Growing && before.attempt().live()) {
      check(cluster.ranksWatch, "only ranks that watch are ended to grow");
    }
    if (failures > before.restarts() - before.disruptions()) {
      check(
          cluster.truth.get(before.attempt().number()).orElseThrow().kind() == Failure.Kind.EXITED,
          "only the program's failure counts as one");
    }
  }

  private void checkSuccess(AttemptStatus attempt) {
    check(cluster.truth.get(attempt.number()).isEmpty(), "the ranks have succeeded");
    check(
        cluster.of(attempt.number()).stream().allMatch(each -> each.uploaded == hasUploader),
        "all work is done");
  }

  private static List<Object> outcomeOf(MpiJobStatus status) {
    return List.of(
        status.phase(),
        status.message(),
        status.restarts(),
        status.attempt().number(),
        status.completionTime());
  }
}
