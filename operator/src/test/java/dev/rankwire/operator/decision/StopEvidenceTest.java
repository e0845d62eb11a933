package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.pmi.server.AttemptProgress;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StopEvidenceTest {
  private static World withLostNode(String fields) {
    World world = World.running(fields);
    world.pods.getLast().loseNode();
    world.progress = AttemptProgress.NONE;
    world.settle();
    return world;
  }

  private static List<Node> node(String ready, Instant since, Instant heartbeat, String taints) {
    return List.of(
        Jobs.YAML.unmarshal(
            """
            metadata: {name: n0}
            spec: {taints: [%s]}
            status: {conditions: [{type: Ready, status: '%s', lastTransitionTime: '%s', lastHeartbeatTime: '%s'}]}
            """
                .formatted(taints, ready, since, heartbeat),
            Node.class));
  }

  @Test
  void aLostNodeIsNoEvidenceAndTheStatusSaysWhatEndsTheWait() {
    World world = withLostNode("");

    assertThat(world.after(7200).attempt().number()).isEqualTo(1);
    assertThat(world.status.phase()).isEqualTo(Phase.Restarting);
    assertThat(world.status.reason()).isEqualTo("StopUnconfirmed");
    assertThat(world.status.message())
        .contains(
            "pod heat-1-0 on node n0",
            "kubectl delete node n0",
            "kubectl taint node n0 node.kubernetes.io/out-of-service=nodeshutdown:NoExecute",
            "spec.failurePolicy.assumeStoppedAfterSeconds");
    assertThat(world.pods).singleElement().matches(pod -> pod.held && !pod.forced);
  }

  @ParameterizedTest
  @ValueSource(strings = {"container", "agent", "node", "opt-in"})
  void evidenceEndsTheWaitWhateverFinalizerThePodHas(String evidence) {
    World world = withLostNode("");
    FakePod pod = world.pods.getFirst();
    pod.foreignFinalizer = true;
    world.after(600);
    switch (evidence) {
      case "container" -> pod.fail(LifecycleTest.TERMINATED);
      case "agent" -> world.agentsStop(0);
      case "node" -> pod.setNode(JobPod.NodeState.OUT_OF_SERVICE);
      default -> world.edit(Jobs.job("failurePolicy: {assumeStoppedAfterSeconds: 0}"));
    }

    assertThat(world.after(0).attempt().number()).isEqualTo(2);
    assertThat(pod).matches(it -> it.forced && !it.held);
  }

  @Test
  void aPodThatItsKubeletFailsToStopIsNamed() {
    World world = World.running("");
    world.pods.getFirst().delete();

    assertThat(world.after(3600).message())
        .isEqualTo("waiting for the kubelet to stop pod heat-1-0 on node n0, of attempt 1");
  }

  @Test
  void theOptInCountsFromTheEndOfTheGracePeriod() {
    World world = withLostNode("failurePolicy: {assumeStoppedAfterSeconds: 100}");

    assertThat(world.after(129).message()).contains("starts at 2026-01-01T00:02:10Z");
    assertThat(world.after(1).attempt().number()).isEqualTo(2);
  }

  @Test
  void anAgentThatIsStillConnectedGetsItsGracePeriodOnADeletedNode() {
    World world = World.running("");
    world.pods.getFirst().loseNode();
    world.pods.getFirst().setNode(JobPod.NodeState.OUT_OF_SERVICE);

    assertThat(world.after(39).attempt().number()).isEqualTo(1);
    assertThat(world.after(1).attempt().number()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"0, 80", "1, 130"})
  void onePodsEndBreaksTheLinksAndTheOthersMustHaveStoppedThemselves(int ending, int seconds) {
    World world = World.running("pods: 3");
    world.pods.stream().filter(pod -> pod.index != ending).forEach(FakePod::loseNode);
    world.after(600);
    world.failAll(LifecycleTest.TERMINATED);

    assertThat(world.after(seconds - 1).message()).contains("must have stopped itself");
    assertThat(world.after(1).attempt().number()).isEqualTo(2);
  }

  @Test
  void neitherAnAgentNorALinkSpeaksForAnotherContainer() {
    World world = withLostNode("pods: 2, " + RemainingWorkTest.UPLOADER);
    world.failAll(LifecycleTest.TERMINATED);
    world.agentsStop(0, 1);
    assertThat(world.after(3600).reason()).isEqualTo("StopUnconfirmed");

    world.pods.getLast().setNode(JobPod.NodeState.OUT_OF_SERVICE);
    assertThat(world.after(0).attempt().number()).isEqualTo(2);
  }

  @Test
  void aLinkSaysNothingOfAnEntrypointThatOutlastsItsRanks() {
    World world = World.running("pods: 2, " + RemainingWorkTest.ENTRYPOINT);
    world.pods.getLast().succeed();
    world.pods.getFirst().loseNode();

    assertThat(world.after(3600).reason()).isEqualTo("StopUnconfirmed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "suspend: true | suspend: false",
        "runId: b | runId: b",
        "activeDeadlineSeconds: 1 | runId: b"
      })
  void everyRoadToANewAttemptWaits(String first, String second) {
    World world = World.running("");
    world.after(1);
    world.edit(Jobs.job(first));
    world.after(50);
    world.pods.getFirst().loseNode();
    world.after(600);
    world.edit(Jobs.job(second));
    assertThat(world.after(3600).reason()).isEqualTo("StopUnconfirmed");

    world.agentsStop(0);
    assertThat(world.after(0).attempt().number()).isEqualTo(2);
  }

  @Test
  void anAgentsWordOutlastsTheServerThatHeardIt() {
    World world = withLostNode("suspend: false");
    world.edit(Jobs.job("suspend: true"));
    world.agentsStop(0);
    world.settle();
    world.progress = AttemptProgress.NONE;
    world.edit(Jobs.job(""));

    assertThat(world.after(0).attempt().number()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "tainted", "back"})
  void aPodThatWasRemovedByForceIsJudgedByItsNode(String fate) {
    World world = World.running("");
    world.nodes = node("Unknown", world.now, world.now, "");
    world.pods.clear();
    world.progress = AttemptProgress.NONE;
    assertThat(world.after(3600).message()).contains("the removed pod with index 0 on node n0");

    Instant now = world.now;
    switch (fate) {
      case "deleted" -> world.nodes = List.of();
      case "tainted" ->
          world.nodes = node("Unknown", now, now, "{key: node.kubernetes.io/out-of-service}");
      default -> {
        world.nodes = node("True", now, now, "");
        assertThat(world.after(300).attempt().number()).isEqualTo(1);
        world.nodes = node("True", now, world.now, "");
      }
    }
    assertThat(world.after(0).attempt().number()).isEqualTo(2);
  }
}
