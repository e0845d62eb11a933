package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.kueue.Flavor;
import dev.rankwire.operator.kueue.JobWorkload.State;
import dev.rankwire.operator.kueue.QueueOffer;
import dev.rankwire.operator.kueue.QueueView;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Toleration;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueingTest {
  private static final Node RDMA_NODE = Jobs.node("", "rankwire.dev/rdma: 8", "");

  static World queued(String fields) {
    World world = new World(Jobs.job(fields));
    new SimulatedQueue(world);
    world.settle();
    return world;
  }

  static World admitted(World world) {
    world.queue.admit();
    world.settle();
    return world;
  }

  private static World running(String fields) {
    World world = admitted(queued(fields));
    world.startRanks();
    return world;
  }

  private static void stopPods(World world) {
    world.failAll(LifecycleTest.TERMINATED);
    world.settle();
  }

  @Test
  void aJobHasNoPodsWhileItWaitsAndGivesKueuesReason() {
    World world = queued("pods: 2");
    world.queue.workload().message = "insufficient unused quota for cpu";
    assertThat(world.after(600).reason()).isEqualTo("Queued");
    assertThat(world.status.message())
        .isEqualTo(
            "waiting to be admitted by queue main. Kueue says: insufficient unused quota for cpu");
    assertThat(world.status.queuedTime()).isEqualTo(World.START.toString());
    assertThat(world.pods).isEmpty();

    assertThat(admitted(world).pods).hasSize(2);
    assertThat(world.status.queuedTime()).isNull();
  }

  @Test
  void theDeadlineCountsOnlyTheTimeOutsideTheQueue() {
    World world = queued("activeDeadlineSeconds: 100");
    world.after(1000);
    admitted(world).startRanks();
    world.after(60);
    world.queue.evict("Preempted");
    world.after(1000);
    stopPods(world);
    world.after(1000);
    admitted(world).startRanks();

    assertThat(world.after(39).phase()).isEqualTo(Phase.Running);
    assertThat(world.after(1).reason()).isEqualTo("DeadlineExceeded");
  }

  @Test
  void theDeadlineDoesNotRunBehindASchedulingGate() {
    World world = World.pending("activeDeadlineSeconds: 30");
    world.pods.getFirst().obstacle = new StatusReason(Reason.Queued, "gated");
    assertThat(world.after(1000).reason()).isEqualTo("Queued");
    world.startRanks();

    assertThat(world.after(29).phase()).isEqualTo(Phase.Running);
    assertThat(world.after(1).reason()).isEqualTo("DeadlineExceeded");
  }

  @Test
  void aPreemptedJobKeepsItsWorkloadAndItsQuotaUntilItsPodsHaveEnded() {
    World world = running("pods: 2, failurePolicy: {maxDisruptions: 0}");
    SimulatedQueue.Workload workload = world.queue.workload();
    world.queue.evict("Preempted by a higher priority");
    world.after(29);
    assertThat(world.pods).hasSize(2).allMatch(pod -> pod.deleted && !pod.forced);
    assertThat(workload.state).isEqualTo(State.EVICTED);

    stopPods(world);
    assertThat(workload.state).isEqualTo(State.PENDING);
    admitted(world).startRanks();
    assertThat(world.queue.workload()).isSameAs(workload);
    assertThat(world.status.phase()).isEqualTo(Phase.Running);
    assertThat(world.status.restarts()).isZero();
    assertThat(world.status.queue().evictions()).isEqualTo(1);
    assertThat(world.status.endedAttempts().getFirst().message())
        .isEqualTo("evicted from queue main. Kueue says: Preempted by a higher priority");
  }

  @Test
  void aPodOnALostNodeDoesNotKeepThePreemptorWaiting() {
    World world = running("pods: 2");
    world.pods.getLast().loseNode();
    world.queue.evict("Preempted");
    world.settle();
    stopPods(world);
    assertThat(world.queue.holdsQuota()).isFalse();
  }

  @Test
  void aDeactivatedJobWaitsUntilItIsActivatedAgain() {
    World world = running("");
    world.queue.setActive(false);
    world.settle();
    stopPods(world);
    assertThat(admitted(world).after(3600).reason()).isEqualTo("Deactivated");
    assertThat(world.pods).isEmpty();

    world.queue.setActive(true);
    assertThat(admitted(world).pods).hasSize(1);
  }

  @Test
  void aRestartKeepsTheAdmissionAndSaysThatThePodsAreNotReady() {
    World world = running("");
    assertThat(world.queue.workload().podsReady).isTrue();
    world.pods.getFirst().delete();
    stopPods(world);
    assertThat(world.queue.workload().podsReady).isFalse();

    assertThat(world.after(2).attempt().number()).isEqualTo(2);
    world.startRanks();
    assertThat(world.queue.workload().podsReady).isTrue();
  }

  @Test
  void aFinishedJobGivesItsQuotaBackAndANewRunGetsANewWorkload() {
    World world = running("");
    String first = world.status.queue().workload();
    world.pods.getFirst().succeed();
    world.settle();
    assertThat(world.queue.workload().state).isEqualTo(State.FINISHED);

    world.edit(Jobs.job("runId: 2"));
    world.settle();
    assertThat(world.queue.workloads.keySet())
        .containsExactly(world.status.queue().workload())
        .doesNotContain(first);
  }

  @Test
  void aSuspendedJobHoldsNoQuotaAndKeepsItsWorkload() {
    World world = running("");
    world.edit(Jobs.job("suspend: true"));
    world.settle();
    assertThat(world.queue.holdsQuota()).isTrue();
    stopPods(world);
    assertThat(world.queue.workload().state).isEqualTo(State.ON_HOLD);

    world.edit(Jobs.job(""));
    world.settle();
    assertThat(admitted(world).pods).hasSize(1);
  }

  @Test
  void aJobWhoseWorkloadIsDeletedStopsAndQueuesAgain() {
    World world = running("");
    world.queue.deleteWorkload();
    world.settle();
    assertThat(world.queue.workload()).isNull();
    stopPods(world);
    assertThat(world.queue.workload().state).isEqualTo(State.PENDING);
    assertThat(world.status.restarts()).isZero();
  }

  @Test
  void aWaitingJobFollowsItsLabelToAnotherQueue() {
    World world = queued("");
    world.queue.name = "other";
    assertThat(world.after(0).queue().name()).isEqualTo("other");
    assertThat(world.queue.workload().terms.queue()).isEqualTo("other");
  }

  @Test
  void aRefusedWorkloadIsReportedAndTriedAgain() {
    World world = new World(Jobs.job(""));
    new SimulatedQueue(world).refusal = new QueueView.Refusal("no such priority class", false);
    assertThat(world.after(0).message()).isEqualTo("no such priority class");
    assertThat(world.queue.workload()).isNull();

    world.queue.refusal = new QueueView.Refusal("no such priority class", true);
    world.settle();
    assertThat(world.queue.workload()).isNotNull();
  }

  @Test
  void anAttemptThatRunsWithNoWorkloadOfOursIsLeftAloneAndTheNextIsQueued() {
    World world = World.running("");
    new SimulatedQueue(world);
    assertThat(world.after(600).phase()).isEqualTo(Phase.Running);
    assertThat(world.queue.workloads).isEmpty();

    world.pods.getFirst().delete();
    stopPods(world);
    assertThat(world.after(600).reason()).isEqualTo("Queued");
  }

  @Test
  void kueuesGatesAreRemovedFromAnAdmittedJobsPods() {
    World world = admitted(queued("pods: 2"));
    world.pods.forEach(pod -> pod.obstacle = new StatusReason(Reason.Admitted, "gated"));
    assertThat(world.after(0).reason()).isEqualTo("Scheduling");
    assertThat(world.pods).allMatch(pod -> pod.obstacle == null);
  }

  @Test
  void preferredRdmaIsAskedForOnlyWhileTheQueueHasEnough() {
    World world = queued("pods: 2");
    world.nodes = List.of(RDMA_NODE);
    for (int quota : new int[] {2, 1}) {
      world.queue.offer = offering(quota, List.of());
      world.settle();
      assertThat(world.queue.workload().terms.rdma()).isEqualTo(quota == 2);
    }
    world.queue.admit();
    world.queue.offer = offering(2, List.of());

    assertThat(world.after(0).attempt().rdma()).isFalse();
    assertThat(world.status.attempt().warnings())
        .containsExactly(
            "using TCP instead of RDMA: queue main has not given the job rankwire.dev/rdma");
  }

  @Test
  void nodesThatOnlyTheFlavorToleratesCount() {
    List<Toleration> tolerations = List.of(new Toleration(null, "hpc", "Exists", null, null));
    World world = queued("pods: 2");
    world.nodes = List.of(Jobs.node("", "rankwire.dev/rdma: 8", "{key: hpc, effect: NoSchedule}"));
    world.queue.offer = offering(2, tolerations);
    world.queue.flavor = new Flavor(Map.of(), tolerations, null);
    world.settle();
    assertThat(admitted(world).status.attempt().rdma()).isTrue();
  }

  @Test
  void aJobOfOnePodAsksForRdmaOnlyIfItRequiresIt() {
    for (String mode : List.of("Preferred", "Required")) {
      World world = new World(Jobs.job("rdma: {mode: " + mode + "}"));
      world.nodes = List.of(RDMA_NODE);
      assertThat(world.after(0).attempt().rdma()).isEqualTo(mode.equals("Required"));
    }
  }

  @Test
  void anElasticJobTakesNoMorePodsThanItWasAdmittedWith() {
    World world = queued("pods: 4, minPods: 2");
    world.queue.admit(3);
    world.settle();
    assertThat(world.pods).hasSize(3);

    world.startRanks();
    world.queue.evict("Preempted");
    world.settle();
    stopPods(world);
    assertThat(admitted(world).podsOf(2)).hasSize(4);
  }

  private static QueueOffer offering(int rdma, List<Toleration> tolerations) {
    return new QueueOffer(
        Map.of("rankwire.dev/rdma", BigDecimal.valueOf(rdma)), tolerations, false);
  }
}
