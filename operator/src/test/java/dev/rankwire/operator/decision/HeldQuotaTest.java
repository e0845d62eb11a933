package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.kueue.JobWorkload.State;
import dev.rankwire.operator.pod.NamespacePolicy;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that cannot be complete gives back whatever quota it has. */
class HeldQuotaTest {
  private static final String TOO_LARGE =
      "template: {spec: {containers: [{command: [run], resources: {requests: {cpu: 8}}}]}}";

  private static NamespacePolicy limitedTo(String hard) {
    String quota =
        "{metadata: {name: q}, spec: {}, status: {hard: {%s}, used: {pods: 2}}}".formatted(hard);
    return new NamespacePolicy(
        List.of(), List.of(), List.of(Jobs.YAML.unmarshal("---\n" + quota, ResourceQuota.class)));
  }

  private static void refuse(World world, Reason reason) {
    world.refusal =
        new Observation.Refusal(
            new StatusReason(reason, "no"), false, World.START.plusSeconds(9999));
  }

  /** The attempt has been written, and only so many of its pods could be created. */
  private static void open(World world, int pods) {
    world.write(JobDecider.decide(world.observe()).status());
    for (int index = 0; index < pods; index++) {
      world.pods.add(new FakePod(1, index));
    }
  }

  private static void leaveUnscheduled(World world) {
    world.pods.forEach(pod -> pod.obstacle = new StatusReason(Reason.Unschedulable, "no node"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "gang: Volcano", "gang: SchedulerPlugins"})
  void podsAreGivenBackWhenAQuotaRefusesTheRest(String scheduling) {
    World world = new World(Jobs.job("pods: 4, scheduling: {" + scheduling + "}"));
    open(world, 3);
    refuse(world, Reason.QuotaExceeded);
    world.after(10);
    assertThat(world.pods).isEmpty();
    assertThat(world.status.restarts()).isZero();
  }

  @Test
  void aJobBeyondItsResourceQuotaIsNotQueued() {
    World world = new World(Jobs.job("pods: 4"));
    world.namespace = limitedTo("pods: 3");
    new SimulatedQueue(world);
    assertThat(world.after(600).message())
        .isEqualTo("exceeded quota: q: the pods need pods=4, and the limit is 3");
    assertThat(world.queue.workloads).isEmpty();

    world.namespace = limitedTo("pods: 4");
    assertThat(world.after(5).reason()).isEqualTo("Queued");
  }

  @ParameterizedTest
  @ValueSource(strings = {"QuotaExceeded", "CreationRefused"})
  void anAdmittedJobWhosePodsAreRefusedGivesBackItsAdmission(Reason reason) {
    World world = QueueingTest.queued("pods: 2");
    world.queue.admit();
    open(world, 0);
    refuse(world, reason);
    assertThat(world.after(60).reason()).isEqualTo(reason.name());
    assertThat(world.queue.workload().state).isEqualTo(State.ON_HOLD);

    assertThat(world.after(60).reason()).isEqualTo("Queued");
    assertThat(world.queue.workload().state).isEqualTo(State.PENDING);
  }

  @Test
  void anAdmittedJobThatNoNodeCanHoldGivesBackItsAdmission() {
    World world = QueueingTest.admitted(QueueingTest.queued(TOO_LARGE));
    leaveUnscheduled(world);
    assertThat(world.after(300).reason()).isEqualTo("DoesNotFit");
    assertThat(world.pods).isEmpty();
    assertThat(world.queue.holdsQuota()).isFalse();
  }

  @Test
  void aPartlyPlacedJobThatCouldFitKeepsItsAdmissionButNotItsPods() {
    World world = QueueingTest.admitted(QueueingTest.queued("pods: 2"));
    leaveUnscheduled(world);
    world.pods.getFirst().place(world.now);
    assertThat(world.after(60).reason()).isEqualTo("WaitingForTurn");
    world.failAll(LifecycleTest.TERMINATED);
    assertThat(world.after(15).attempt().number()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "gang: SchedulerPlugins"})
  void podsThatNoNodeCanHoldLeaveAResourceQuotaUntilOneCan(String scheduling) {
    World world = World.pending("scheduling: {" + scheduling + "}, " + TOO_LARGE);
    world.namespace = limitedTo("pods: 3");
    leaveUnscheduled(world);
    world.after(200);
    assertThat(world.pods).isEmpty();

    world.nodes = List.of(Jobs.node("", "cpu: 8", ""));
    world.after(5);
    assertThat(world.pods).hasSize(1);
  }

  @Test
  void anElasticJobAsksForTheQuotasLimitAndShrinksToWhatIsFree() {
    World world = new World(Jobs.job("pods: 8, minPods: 2"));
    world.namespace = limitedTo("pods: 5");
    open(world, 0);
    assertThat(world.status.ranks()).isEqualTo(5);

    refuse(world, Reason.QuotaExceeded);
    world.after(11);
    assertThat(world.pods).hasSize(3);
  }

  @Test
  void capacityCountsALimitRangesDefaults() {
    World world = new World(Jobs.job("pods: 9"));
    String range = "spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}";
    world.namespace =
        new NamespacePolicy(
            List.of(Jobs.YAML.unmarshal(range, LimitRange.class)), List.of(), List.of());
    assertThat(Capacity.of(world.observe(), false).fit()).isEqualTo(2);
  }
}
