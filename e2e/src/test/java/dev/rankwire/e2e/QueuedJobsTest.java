package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.e2e.kueue.Kind;
import dev.rankwire.e2e.kueue.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Jobs under Kueue if the cluster has it, and otherwise under its stand-in. */
@ClusterTest
record QueuedJobsTest(Cluster cluster, Sandbox sandbox, Queues queues) {
  private static final PatchContext MERGE = PatchContext.of(PatchType.JSON_MERGE);

  private TestJob job(String name, String script) {
    return new TestJob(cluster, sandbox, name, script).label("kueue.x-k8s.io/queue-name", "main");
  }

  /** Its pods never start, which spares the machine where their specs show all. */
  private TestJob gatedJob(String name) {
    return job(name, "true").pod("schedulingGates: [{name: test}]");
  }

  /** Waits until the attempt's pods have no gate left but the test's own. */
  private static MpiJobStatus untilAdmitted(TestJob job, int attempt) {
    MpiJobStatus status =
        job.until(
            "has attempt " + attempt,
            it ->
                it.attempt() != null
                    && it.attempt().number() == attempt
                    && it.attempt().stage() == AttemptStatus.Stage.Scheduling);
    Cluster.await("Kueue's gates to go")
        .until(
            () ->
                job.pods().stream()
                    .allMatch(pod -> pod.getSpec().getSchedulingGates().size() == 1));
    return status;
  }

  private static MpiJobStatus untilMessage(TestJob job, String text) {
    return job.until("says " + text, status -> status.message().contains(text));
  }

  private static void sleepUntil(Instant time) {
    Cluster.await("it to be " + time).until(() -> Instant.now().isAfter(time));
  }

  @Test
  void jobsShareAQuotaAndWaitingUsesUpNoDeadline() {
    queues.queueFor(1, "main");
    TestJob first = job("first", TestJob.WAIT).apply();
    first.untilRunning(1);
    Cluster.await("Kueue to know that the pods are ready")
        .until(() -> queues.workloadOf(first).is("PodsReady"));

    TestJob second = job("second", "true").spec("activeDeadlineSeconds: 3").apply();
    MpiJobStatus waiting = untilMessage(second, "insufficient unused quota for pods");
    sleepUntil(Instant.parse(waiting.startTime()).plusSeconds(6));
    assertThat(second.status().reason()).isEqualTo("Queued");
    assertThat(second.pods()).isEmpty();

    second.spec("activeDeadlineSeconds: 600").apply();
    Instant released = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    first.release();
    assertThat(Instant.parse(second.until(Phase.Succeeded).startTime())).isAfterOrEqualTo(released);
    Cluster.await("both Workloads to finish")
        .until(() -> queues.workloads().stream().filter(it -> it.is("Finished")).count() == 2);
  }

  @Test
  void inADefaultQueueAJobWithNoLabelIsOneWorkload() {
    queues.queueFor(3, "default");
    TestJob one = new TestJob(cluster, sandbox, "one", "true").spec("pods: 2").apply();
    queues.workloadOf(one);
    TestJob two =
        new TestJob(cluster, sandbox, "two", "true")
            .spec("pods: 2")
            .pod("schedulingGates: [{name: test}]")
            .apply();

    assertThat(one.until(Phase.Succeeded).queue().name()).isEqualTo("default");
    untilAdmitted(two, 1);
    assertThat(queues.workloads()).hasSize(2);
  }

  @Test
  void aPreemptedJobGetsItsGracePeriodAndKeepsItsPlace() {
    queues.queueFor(1, "main");
    TestJob low =
        job(
                "low",
                "trap 'echo saving' TERM; echo ready; until [ -e /dev/shm/go ]; do sleep 0.5; done")
            .spec("failurePolicy: {maxDisruptions: 0}")
            .pod("terminationGracePeriodSeconds: 600")
            .apply();
    low.untilRunning(1);
    low.untilLogged("ready", 1);
    String uid = queues.workloadOf(low).text("/metadata/uid");
    // Kueue orders by whole seconds.
    sleepUntil(
        Instant.parse(queues.workloadOf(low).text("/metadata/creationTimestamp")).plusSeconds(1));
    TestJob later = gatedJob("later").apply();
    untilMessage(later, "insufficient unused quota");

    TestJob high = gatedJob("high").label("kueue.x-k8s.io/priority-class", sandbox.name()).apply();
    untilMessage(high, "there is no WorkloadPriorityClass named " + sandbox.name());
    queues.create(Kind.WorkloadPriorityClass, "NS", "value: 100");
    low.untilLogged("saving", 1);
    sleepUntil(Instant.now().plusSeconds(3));
    assertThat(high.pods()).as("the quota is taken while the ranks save").isEmpty();
    low.release();

    untilAdmitted(high, 1);
    sandbox.kubectl("delete", "rwjob", "high").orThrow();
    MpiJobStatus again =
        low.until("has a second attempt", status -> status.attempt().number() == 2);
    assertThat(later.status().attempt()).isNull();
    assertThat(again.restarts()).isZero();
    assertThat(again.queue().evictions()).isEqualTo(1);
    assertThat(again.endedAttempts().getFirst().message()).contains("Preempted to accommodate");
    assertThat(queues.workloadOf(low).text("/metadata/uid")).isEqualTo(uid);
    sandbox.kubectl("delete", "pods", "--all", "--grace-period=1", "--wait=false").orThrow();
  }

  @Test
  void aDeactivatedOrSuspendedJobGivesBackItsQuotaAndGoesOnWithTheSameWorkload() {
    queues.queueFor(1, "main");
    TestJob job = gatedJob("job").apply();
    untilAdmitted(job, 1);
    String uid = queues.workloadOf(job).text("/metadata/uid");

    setActive(job, false);
    job.untilReason("Deactivated");
    untilNoQuota(job);
    job.untilNoPods();
    setActive(job, true);
    untilAdmitted(job, 2);

    job.spec("suspend: true").apply();
    untilNoQuota(job);
    sleepUntil(Instant.now().plusSeconds(3));
    assertThat(queues.workloadOf(job).is("QuotaReserved")).isFalse();
    job.spec("suspend: false").apply();
    assertThat(untilAdmitted(job, 3).restarts()).isZero();
    assertThat(queues.workloads())
        .singleElement()
        .matches(it -> it.text("/metadata/uid").equals(uid));

    job.spec("runId: 2").apply();
    Cluster.await("the new run's Workload to be the only one")
        .until(
            queues::workloads,
            all -> all.size() == 1 && !all.getFirst().text("/metadata/uid").equals(uid));
  }

  private void setActive(TestJob job, boolean active) {
    Kind.Workload.in(cluster.client())
        .inNamespace(sandbox.name())
        .withName(queues.workloadOf(job).name())
        .patch(MERGE, "{\"spec\":{\"active\":" + active + "}}");
  }

  private void untilNoQuota(TestJob job) {
    Cluster.await("the quota to be given back")
        .until(() -> !queues.workloadOf(job).is("QuotaReserved"));
  }

  @Test
  void theLimitOnExecutionTimeStopsAJob() {
    queues.queueFor(1, "main");
    TestJob job = gatedJob("job").label("kueue.x-k8s.io/max-exec-time-seconds", "soon").apply();
    untilMessage(job, "Set it to a whole number of seconds");
    job.label("kueue.x-k8s.io/max-exec-time-seconds", "5").apply();
    assertThat(untilMessage(job, "maximum execution time").reason()).isEqualTo("Deactivated");
    untilNoQuota(job);
    job.untilNoPods();
    assertThat(queues.workloadOf(job).status().path("accumulatedPastExecutionTimeSeconds").asInt())
        .isGreaterThanOrEqualTo(5);
  }

  @Test
  void aJobGetsWhatItsFlavorAndItsCheckSayAndWaitsOutABackOff() {
    String worker = Cluster.WORKERS.getLast();
    queues.create(
        Kind.ResourceFlavor,
        "NS",
        "spec: {nodeLabels: {kubernetes.io/hostname: %s}, tolerations: [{key: hpc, operator: Exists}]}"
            .formatted(worker));
    queues.create(Kind.AdmissionCheck, "NS", "spec: {controllerName: example.com/test}");
    Kind.AdmissionCheck.in(cluster.client())
        .withName(sandbox.name())
        .subresource("status")
        .patch(
            MERGE,
            """
            {"status": {"conditions": [{"type": "Active", "status": "True", "reason": "Active",
              "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}
            """);
    queues.queue(
        "main",
        "admissionChecksStrategy: {admissionChecks: [{name: NS}]}, " + Queues.quota("pods", 1));
    TestJob job = gatedJob("job").apply();
    assertThat(untilMessage(job, "admission check " + sandbox.name() + " is Pending").attempt())
        .isNull();

    editStatus(
        job,
        workload ->
            workload
                .status()
                .withObject("/admissionChecks/0")
                .put("state", "Ready")
                .putArray("podSetUpdates")
                .addObject()
                .put("name", "ranks")
                .putObject("labels")
                .put("checked", "yes"));
    untilAdmitted(job, 1);
    Pod pod = job.pods().getFirst();
    assertThat(pod.getSpec().getNodeSelector()).containsEntry("kubernetes.io/hostname", worker);
    assertThat(pod.getSpec().getTolerations()).anyMatch(it -> "hpc".equals(it.getKey()));
    assertThat(pod.getMetadata().getLabels()).containsEntry("checked", "yes");

    // What Kueue writes when the pods are not ready in time, which by default is half an hour.
    editStatus(
        job,
        workload -> {
          workload.set("Evicted", true, "PodsReadyTimeout", "Exceeded the PodsReady timeout");
          workload
              .status()
              .putObject("requeueState")
              .put("count", 1)
              .put("requeueAt", "2100-01-01T00:00:00Z");
        });
    untilMessage(job, "it backs off until");
    sleepUntil(Instant.now().plusSeconds(3));
    assertThat(queues.workloadOf(job).is("QuotaReserved")).isFalse();
    job.untilNoPods();
  }

  private void editStatus(TestJob job, Consumer<Workload> edit) {
    Cluster.await("the Workload's status to be written")
        .ignoreException(KubernetesClientException.class)
        .untilAsserted(
            () -> {
              Workload workload = queues.workloadOf(job);
              edit.accept(workload);
              workload.saveStatus();
            });
  }

  @Test
  void topologyAwareSchedulingPutsNeighbouringRanksOnOneNode() {
    String slot = sandbox.offerOnEachWorker(2);
    queues.create(
        Kind.Topology,
        "NS",
        "spec: {levels: [{nodeLabel: kubernetes.io/os}, {nodeLabel: kubernetes.io/hostname}]}");
    queues.create(
        Kind.ResourceFlavor,
        "NS",
        "spec: {topologyName: NS, nodeLabels: {kubernetes.io/os: linux}}");
    queues.queue("main", Queues.quota(slot, 4));
    TestJob job =
        gatedJob("job")
            .spec("pods: 4, scheduling: {topologyKey: kubernetes.io/os}")
            .container("resources: {limits: {" + slot + ": 1}}")
            .apply();
    untilAdmitted(job, 1);

    assertThat(job.pods())
        .extracting(pod -> pod.getSpec().getNodeSelector().get("kubernetes.io/hostname"))
        .containsExactly("node1", "node1", "node2", "node2");
    assertThat(queues.workloadOf(job).text("/spec/podSets/0/topologyRequest/required"))
        .isEqualTo("kubernetes.io/os");
  }

  @Test
  void preferredRdmaIsLeftOutOnceTheQueueIsSeenToLackIt() {
    String device = sandbox.offerOnEachWorker(2);
    String rdma = "pods: 2, rdma: {resources: {" + device + ": 1}";
    TestJob preferred = gatedJob("preferred").spec(rdma + "}").apply();
    untilMessage(preferred, "LocalQueue main doesn't exist");
    queues.queueFor(2, "main");
    TestJob required = job("required", "true").spec(rdma + ", mode: Required}").apply();

    assertThat(untilAdmitted(preferred, 1).attempt().warnings())
        .containsExactly("using TCP instead of RDMA: queue main has not given the job " + device);
    untilMessage(required, device + " unavailable in ClusterQueue");
  }

  @Test
  void preferredRdmaIsAskedForOnceTheQueueIsSeenToOfferIt() {
    String device = sandbox.offerOnEachWorker(2);
    queues.create(Kind.ResourceFlavor, "NS", "spec: {}");
    queues.queue("fabric", Queues.quota(device, 2));
    TestJob job = gatedJob("job").spec("pods: 2, rdma: {resources: {" + device + ": 1}}").apply();
    untilMessage(job, "LocalQueue main doesn't exist");
    job.label("kueue.x-k8s.io/queue-name", "fabric").apply();

    assertThat(untilAdmitted(job, 1).attempt().rdma()).isTrue();
    assertThat(
            queues
                .workloadOf(job)
                .status()
                .at("/admission/podSetAssignments/0/flavors")
                .has(device))
        .isTrue();
  }

  @Test
  void anElasticJobHasTheSizeThatItsQueueAdmits() {
    queues.queueFor(2, "main");
    TestJob job = gatedJob("job").spec("pods: 5, minPods: 1").apply();
    assertThat(untilAdmitted(job, 1).ranks()).isEqualTo(2);
    assertThat(job.pods()).hasSize(2);
  }

  @Test
  void aJobThatAResourceQuotaCannotHoldTakesNoQuotaOfEitherKind() {
    queues.queueFor(4, "main");
    sandbox.limit("pods", "pods=3");
    TestJob queued = job("queued", "true").spec("pods: 4").apply();
    TestJob plain = new TestJob(cluster, sandbox, "plain", "true").spec("pods: 4").apply();
    for (TestJob job : List.of(queued, plain)) {
      assertThat(job.untilReason("QuotaExceeded").message())
          .contains("need pods=4, and the limit is 3");
      assertThat(job.pods()).isEmpty();
    }
    assertThat(queues.workloads()).isEmpty();
  }

  @Test
  void aDeadlineDoesNotRunBehindASchedulingGate() {
    TestJob job =
        new TestJob(cluster, sandbox, "gated", "true")
            .pod("schedulingGates: [{name: example.org/queue}]")
            .apply();
    MpiJobStatus gated = job.untilReason("Queued");
    job.spec("activeDeadlineSeconds: 1").apply();
    sleepUntil(Instant.parse(gated.queuedTime()).plusSeconds(5));
    assertThat(job.untilReason("Queued").phase()).isEqualTo(Phase.Pending);
  }
}
