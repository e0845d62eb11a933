package dev.rankwire.operator.decision;

import static dev.rankwire.operator.decision.InPlaceRestartTest.CRASH;
import static dev.rankwire.operator.decision.InPlaceRestartTest.IN_PLACE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.server.AttemptProgress;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResizingTest {
  private static final String JOB =
      "pods: 4, minPods: 2, ranksPerPod: 2, backoffLimit: 1, template: {spec: {containers:"
          + " [{name: main, command: [run], resources: {requests: {cpu: 1}}}]}}";
  private static final StatusReason NO_ROOM = new StatusReason(Reason.Unschedulable, "no room");

  private static World onCpus(int cpus, String spec) {
    World world = new World(Jobs.job(spec));
    setCpus(world, cpus);
    world.settle();
    return world;
  }

  private static void setCpus(World world, int cpus) {
    world.nodes = List.of(Jobs.node("", "cpu: " + cpus, ""));
  }

  private static void placeOnly(World world, int... indices) {
    world.latestPods().forEach(pod -> pod.obstacle = NO_ROOM);
    for (int index : indices) {
      world.latestPods().get(index).place(world.now);
      world.latestPods().get(index).agentStarted = world.now;
    }
  }

  private static World watchingOnTwoCpus() {
    World world = onCpus(2, JOB);
    world.startRanks();
    world.progress =
        new AttemptProgress(
            2, true, List.of(), List.of(), null, BigInteger.ZERO, BigInteger.ZERO, null, true);
    return world;
  }

  @ParameterizedTest
  @CsvSource({"1, 2", "2, 2", "3, 3", "9, 4"})
  void anAttemptAsksForWhatTheNodesCouldHold(int cpus, int pods) {
    World world = onCpus(cpus, JOB);

    assertThat(world.pods).hasSize(pods);
    assertThat(world.status.ranks()).isEqualTo(2 * pods);
  }

  @Test
  void itShrinksUncountedToWhatIsPlacedAndGrowsAtARestart() {
    World world = onCpus(4, JOB);
    placeOnly(world, 0, 2, 3);
    assertThat(world.after(9).phase()).isEqualTo(Phase.Pending);
    assertThat(world.after(1).reason()).isEqualTo("Shrinking");
    world.failAll(LifecycleTest.TERMINATED);
    world.settle();
    world.startRanks();
    assertThat(world.status.ranks()).isEqualTo(6);
    assertThat(world.status.restarts()).isZero();

    world.failAll(CRASH);
    assertThat(world.after(2).ranks()).isEqualTo(8);
  }

  @Test
  void shrinkingInPlaceKeepsThePodsWithTheLowestIndices() {
    World world = onCpus(4, JOB + ", " + IN_PLACE);
    placeOnly(world, 0, 2, 3);
    world.after(10);
    world.agentsWait(LifecycleTest.TERMINATED, 0, 2, 3);
    world.settle();

    assertThat(world.latestPods())
        .extracting(FakePod::name)
        .containsExactly("heat-1-0", "heat-1-2", "heat-2-1");
    assertThat(world.podsOf(1)).filteredOn(pod -> pod.deleted).extracting("index").containsOnly(3);
  }

  @Test
  void itNeverShrinksBelowMinPods() {
    World world = onCpus(4, JOB);
    placeOnly(world, 0);

    assertThat(world.after(60).endedAttempts().getLast().reason()).isEqualTo("PodsGivenBack");
  }

  @Test
  void ranksThatWatchAreRestartedWhenThePlaceholderHasANode() {
    World world = watchingOnTwoCpus();
    world.after(29);
    assertThat(world.podsOf(0)).isEmpty();
    assertThat(world.after(600).phase()).isEqualTo(Phase.Running);
    assertThat(world.podsOf(0)).extracting(pod -> pod.index).containsExactly(2);

    FakePod placeholder = world.podsOf(0).getFirst();
    placeholder.place(world.now);
    assertThat(world.after(0).reason()).isEqualTo("Growing");
    assertThat(placeholder.deleted).isTrue();
    world.failAll(LifecycleTest.TERMINATED);
    assertThat(world.after(0).ranks()).as("the scheduler outranks the estimate").isEqualTo(6);
    assertThat(world.status.restarts()).isZero();
  }

  @Test
  void ranksThatDoNotWatchAreLeftToRun() {
    World world = onCpus(2, JOB);
    world.startRanks();
    setCpus(world, 4);

    assertThat(world.after(600).attempt().number()).isEqualTo(1);
    assertThat(world.pods).hasSize(2).allMatch(pod -> pod.activity == JobPod.Activity.ACTIVE);
  }

  @Test
  void theCacheIsNotTrustedToHaveThePlaceholder() {
    assertThat(watchingOnTwoCpus().observe().missesNoPod()).isFalse();
    assertThat(onCpus(4, JOB).observe().missesNoPod()).isTrue();
  }

  @Test
  void aRefusedPlaceholderDoesNotFailTheJob() {
    World world = watchingOnTwoCpus();
    world.refusal =
        new Observation.Refusal(new StatusReason(Reason.InvalidSpec, "no"), true, world.now);

    assertThat(world.after(60).phase()).isEqualTo(Phase.Running);
  }
}
