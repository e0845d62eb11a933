package dev.rankwire.operator.decision;

import static dev.rankwire.operator.KubeflowJobs.LAUNCHER;
import static dev.rankwire.operator.KubeflowJobs.WORKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.KubeflowStatus;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.KubeflowJobs;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.kind.ServedKubeflowJob;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.server.AttemptProgress;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Between decisions, nothing is kept but the resource as Kubeflow's CRD would store it. */
class KubeflowLifecycleTest {
  private final World world = new World(null);
  private KubeflowJob resource;

  private void start(String fields) {
    resource = KubeflowJobs.job(fields);
    settle();
  }

  private void run(String fields) {
    start(fields);
    startRanks();
  }

  private void startRanks() {
    for (FakePod pod : world.podsOf(world.status.attempt().number())) {
      pod.place(world.now);
      pod.agentStarted = world.now;
    }
    world.progress =
        new AttemptProgress(world.pods.size(), true, List.of(), List.of(), null, BigInteger.ZERO);
    settle();
    world.progress = AttemptProgress.NONE;
  }

  private void settle() {
    for (int pass = 0; pass < 10; pass++) {
      Job job = ServedKubeflowJob.of(resource, null).orElseThrow();
      world.status = job.status();
      world.refusal = null;
      try {
        world.job = job.describe();
      } catch (InvalidJobException e) {
        world.job = job.withoutRoles();
        world.refusal =
            new Observation.Refusal(
                new StatusReason(Reason.InvalidSpec, e.getMessage()), true, world.now);
      }
      Observation seen = world.observe();
      Decision decision = JobDecider.decide(seen);
      Optional<HasMetadata> update = job.withStatus(decision.status(), seen);
      if (update.isEmpty() && decision.changes().isEmpty() && decision.create().isEmpty()) {
        return;
      }
      update.ifPresent(next -> resource = (KubeflowJob) Jobs.YAML.clone(next));
      decision.changes().forEach(world::change);
      decision
          .create()
          .forEach(
              index -> world.pods.add(new FakePod(decision.status().attempt().number(), index)));
    }
    throw new AssertionError("the operator does not come to rest: " + resource.getStatus());
  }

  private void edit(String pointer, String fields) {
    KubeflowJobs.set(resource, pointer, fields);
    settle();
  }

  private void after(long seconds) {
    world.now = world.now.plusSeconds(seconds);
    settle();
  }

  private void endPods(Consumer<FakePod> how) {
    world.pods.stream().filter(pod -> pod.activity != JobPod.Activity.FINISHED).forEach(how);
    world.pods.removeIf(FakePod::gone);
    settle();
  }

  private void failIn(int pod) {
    endPods(
        each ->
            each.fail(
                new Failure(Failure.Kind.EXITED, pod, Failure.NO_RANK, 3, "exited with status 3")));
  }

  /** Kubeflow's own conditions, in order. */
  private List<String> conditions() {
    return resource.getStatus().conditions().stream()
        .filter(condition -> !condition.type().contains("/"))
        .map(condition -> condition.type() + "=" + condition.status() + " " + condition.reason())
        .toList();
  }

  private List<Integer> counts(String type) {
    KubeflowStatus.ReplicaStatus counts = resource.getStatus().replicaStatuses().get(type);
    return List.of(counts.active(), counts.succeeded(), counts.failed());
  }

  @Test
  void adviceNamesKubeflowsOwnFields() {
    run("runPolicy: {backoffLimit: 0}");
    endPods(pod -> pod.end(new JobPod.Exit(137, true, null, "")));
    assertThat(resource.getStatus().conditions().getLast().message())
        .endsWith("or lower spec.slotsPerWorker.");
  }

  @Test
  void aSuspensionAndADeadlineNameKubeflowsOwnFields() {
    start("runPolicy: {suspend: true, activeDeadlineSeconds: 5}");
    assertThat(resource.getStatus().toString()).contains("spec.runPolicy.suspend is true");

    edit("/runPolicy", "suspend: false");
    after(6);
    assertThat(resource.getStatus().conditions().getLast().message())
        .contains("within spec.runPolicy.activeDeadlineSeconds (5)");
  }

  @Test
  void aJobGoesFromCreatedToSucceededAndTheLastConditionIsItsState() {
    start("");
    assertThat(resource.getStatus().conditions().getLast().type()).isEqualTo("Created");
    assertThat(world.pods).hasSize(3);

    startRanks();
    assertThat(conditions())
        .containsExactly("Created=True MPIJobCreated", "Running=True MPIJobRunning");
    assertThat(counts("Launcher")).containsExactly(1, 0, 0);
    assertThat(counts("Worker")).containsExactly(2, 0, 0);

    KubeflowStatus running = resource.getStatus();
    after(100);
    assertThat(resource.getStatus()).isEqualTo(running);

    endPods(FakePod::succeed);
    assertThat(conditions())
        .containsExactly(
            "Running=False MPIJobSucceeded",
            "Created=True MPIJobCreated",
            "Succeeded=True MPIJobSucceeded");
    assertThat(counts("Launcher")).containsExactly(0, 1, 0);
    assertThat(resource.getStatus().startTime()).isEqualTo(World.START.toString());
    assertThat(resource.getStatus().completionTime()).isEqualTo(world.now.toString());
  }

  @Test
  void initContainersMayTakeHoursSinceNoFieldCouldAllowThemMore() {
    start("runPolicy: {backoffLimit: 0}");
    world.pods.forEach(pod -> pod.place(world.now));
    settle();
    after(6 * 3600 - 1);
    assertThat(conditions()).containsExactly("Created=True MPIJobCreated");
    after(1);
    assertThat(resource.getStatus().condition("Failed").orElseThrow().message())
        .contains("did not start within 6 hours");
  }

  @Test
  void aFailingJobIsTriedSevenTimesByDefault() {
    run("");
    for (int retry = 0; retry < 6; retry++) {
      failIn(0);
      assertThat(resource.getStatus().holds("Failed")).isFalse();
      after(300);
      startRanks();
    }
    failIn(0);
    assertThat(conditions()).endsWith("Failed=True BackoffLimitExceeded");
    assertThat(resource.getStatus().conditions().getLast().message())
        .contains("exited with status 3");
    assertThat(counts("Launcher")).containsExactly(0, 0, 7);
  }

  @ParameterizedTest
  @CsvSource({
    "None, -1, 0 1 2",
    "Running, -1, 0",
    "All, -1, 0",
    "None, 2, 0 1 2",
    "Running, 2, 0 2",
    "All, 2, 0"
  })
  void cleanPodPolicyRemovesWorkersAndTheTtlAllPods(String policy, int failing, String kept) {
    run(
        "runPolicy: {backoffLimit: 0, ttlSecondsAfterFinished: 60, cleanPodPolicy: "
            + policy
            + "}");
    if (failing < 0) {
      endPods(FakePod::succeed);
    } else {
      failIn(failing);
    }
    after(59);
    assertThat(world.pods.stream().map(pod -> "" + pod.index)).containsExactly(kept.split(" "));
    after(1);
    assertThat(world.pods).isEmpty();
    assertThat(resource.getStatus().holds(failing < 0 ? "Succeeded" : "Failed")).isTrue();
  }

  @Test
  void kueueCanAdmitPreemptAndAdmitAgain() {
    start("runPolicy: {suspend: true, activeDeadlineSeconds: 100}");
    assertThat(world.pods).isEmpty();
    assertThat(conditions()).endsWith("Suspended=True MPIJobSuspended");
    assertThat(resource.getStatus().startTime()).isNull();

    KubeflowJobs.set(resource, WORKER, "replicas: 1");
    edit("/runPolicy", "suspend: false");
    startRanks();
    assertThat(world.pods).hasSize(2);
    assertThat(conditions())
        .contains("Suspended=False MPIJobResumed")
        .endsWith("Running=True MPIJobRunning");

    after(90);
    edit("/runPolicy", "suspend: true");
    assertThat(counts("Worker")).as("still stopping").containsExactly(1, 0, 0);
    endPods(FakePod::succeed);
    assertThat(counts("Worker")).containsExactly(0, 0, 0);
    assertThat(counts("Launcher")).containsExactly(0, 0, 0);

    edit("/runPolicy", "suspend: false");
    startRanks();
    after(99);
    assertThat(resource.getStatus().holds("Running")).isTrue();
    after(1);
    assertThat(conditions()).endsWith("Failed=True DeadlineExceeded");
  }

  @Test
  void aNewAttemptWaitsUntilThePodNamesAreFree() {
    run("");
    failIn(0);
    FakePod lingering = new FakePod(1, 1);
    lingering.succeed();
    lingering.held = false;
    lingering.delete();
    world.pods.add(lingering);
    after(300);
    assertThat(world.podsOf(2)).isEmpty();
    world.pods.remove(lingering);
    settle();
    assertThat(world.podsOf(2)).hasSize(3);
    assertThat(world.status.attempt().suffixedNames()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"0, 0, false", "2, 0 2, true"})
  void aRestartKeepsTheLauncherAndTheWorkerToBlame(int failing, String kept, boolean suffixed) {
    run("");
    failIn(failing);
    after(2);
    startRanks();
    endPods(FakePod::succeed);

    assertThat(world.podsOf(1).stream().map(pod -> "" + pod.index))
        .containsExactly(kept.split(" "));
    assertThat(world.status.attempt().suffixedNames()).isEqualTo(suffixed);
    assertThat(world.status.endedAttempts())
        .extracting(EndedAttempt::reason)
        .containsExactly("RankFailed", "RanksSucceeded");
    assertThat(counts("Worker")).containsExactly(0, 2, 0);
  }

  @Test
  void aWorkerThatAFinalizerHoldsOnADeadNodeIsReplacedUnderAnotherName() {
    run("");
    FakePod stuck = world.pods.getLast();
    stuck.foreignFinalizer = true;
    stuck.loseNode();
    settle();
    world.failAll(LifecycleTest.TERMINATED);
    settle();
    after(79);
    assertThat(world.podsOf(2)).isEmpty();
    assertThat(counts("Worker")).containsExactly(1, 0, 0);

    after(1);
    assertThat(world.pods).contains(stuck);
    assertThat(world.podsOf(2)).hasSize(3);
    assertThat(world.status.attempt().suffixedNames()).isTrue();
    assertThat(counts("Worker")).containsExactly(0, 0, 0);
  }

  @Test
  void theWaitForADeadNodeNamesNoFieldOfTheOtherKind() {
    run("");
    world.pods.forEach(FakePod::loseNode);
    settle();
    after(3600);

    assertThat(world.status.reason()).isEqualTo("StopUnconfirmed");
    assertThat(world.status.message()).contains("kubectl delete node n0").doesNotContain("spec.");
  }

  @ParameterizedTest
  @CsvSource({"0, Succeeded", "1, Failed"})
  void theLaunchersContainersCountAndTheWorkersAreStopped(int status, String condition) {
    resource = KubeflowJobs.job("runPolicy: {backoffLimit: 0}");
    for (String role : List.of(LAUNCHER, WORKER)) {
      KubeflowJobs.set(
          resource,
          role + KubeflowJobs.POD,
          "containers: [{name: main, image: app, command: [run]}, {name: uploader, image: app}]");
    }
    settle();
    startRanks();
    world.pods.forEach(pod -> pod.endMain(0));
    after(3600);
    assertThat(conditions()).endsWith("Running=True MPIJobRunning");
    assertThat(world.status.message()).endsWith("container uploader of pod heat-1-0 on node n0");
    assertThat(counts("Launcher")).containsExactly(1, 0, 0);

    world.pods.getFirst().endContainer("uploader", status);
    settle();
    assertThat(resource.getStatus().holds(condition)).isTrue();
    assertThat(world.pods).allMatch(pod -> pod.activity == JobPod.Activity.STOPPING);
  }

  @Test
  void resizingRestartsARunningJobButNotAFinishedOne() {
    run("");
    edit(WORKER, "replicas: 1");
    endPods(FakePod::succeed);
    assertThat(world.pods).extracting(pod -> pod.attempt).containsExactly(2, 2);

    startRanks();
    endPods(FakePod::succeed);
    edit(WORKER, "replicas: 4");
    edit(LAUNCHER, "replicas: 2");
    assertThat(conditions()).endsWith("Succeeded=True MPIJobSucceeded");
    assertThat(world.pods).hasSize(2);
  }

  @Test
  void aRefusedJobSaysWhyAndRunsOnceMended() {
    start("runPolicy: {cleanPodPolicy: Some}");
    assertThat(conditions()).endsWith("Failed=True InvalidSpec");
    assertThat(resource.getStatus().conditions().getLast().message())
        .isEqualTo("spec.runPolicy.cleanPodPolicy: must be one of None, Running, All, not 'Some'");
    edit("/runPolicy", "cleanPodPolicy: All");
    assertThat(conditions()).containsExactly("Created=True MPIJobCreated");
    assertThat(world.pods).hasSize(3);
  }

  @Test
  void fieldsThatCannotBeHonouredAreOnTheJob() {
    start("");
    assertThat(resource.getStatus().condition("rankwire.dev/FieldsNotHonoured")).isEmpty();
    edit("", "newField: 1, runPolicy: {schedulingPolicy: {queue: q}}");
    edit(WORKER, "restartPolicy: OnFailure");
    assertThat(
            resource
                .getStatus()
                .condition("rankwire.dev/FieldsNotHonoured")
                .orElseThrow()
                .message()
                .lines())
        .extracting(line -> line.substring(0, line.indexOf(':')))
        .containsExactly(
            "spec.newField",
            "spec.mpiReplicaSpecs.Worker.restartPolicy",
            "spec.runPolicy.schedulingPolicy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kubeflow.org/mpi-operator | | true | false
          kueue.x-k8s.io/multikueue | | false | false
          kueue.x-k8s.io/multikueue | startTime: t | false | false
          | conditions: [{type: Created, status: "True"}, {type: Suspended, status: "True"}] | true | false
          | startTime: t, conditions: [{type: Suspended, status: "True"}] | true | false
          | startTime: t, conditions: [{type: Created, status: "True"}] | false | true
          | startTime: t, conditions: [{type: Running, status: "True"}] | false | true
          | completionTime: t, conditions: [{type: Succeeded, status: "True"}] | false | false
          | completionTime: t, conditions: [{type: rankwire.dev/State, message: "{\\"phase\\":\\"Suspended\\"}"}, {type: Failed, status: "True"}] | false | false
          | startTime: t, conditions: [{type: rankwire.dev/State, message: damaged}] | false | true
          """)
  void anotherControllersJobIsLeftAlone(
      String managedBy, String status, boolean served, boolean stranded) {
    resource = KubeflowJobs.job("runPolicy: {managedBy: " + managedBy + "}");
    if (status != null) {
      resource.setStatus(Jobs.YAML.unmarshal("---\n{" + status + "}", KubeflowStatus.class));
    }
    assertThat(ServedKubeflowJob.of(resource, null).isPresent()).isEqualTo(served);
    assertThat(ServedKubeflowJob.isStranded(resource)).isEqualTo(stranded);
  }
}
