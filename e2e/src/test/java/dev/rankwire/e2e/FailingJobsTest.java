package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each way in which a job fails or cannot start shows in its status, in words. */
@ClusterTest
record FailingJobsTest(Cluster cluster, Sandbox sandbox) {

  private TestJob job(String script) {
    return new TestJob(cluster, sandbox, "job", script);
  }

  @Test
  void aFailedRankIsNamedAfterTheLastAttemptAndItsLogStays() {
    TestJob job =
        job("[ $RANKWIRE_RANK = 3 ] && echo giving up $RANKWIRE_ATTEMPT && exit 7; sleep 999")
            .spec("pods: 2, ranksPerPod: 2, backoffLimit: 1")
            .apply();

    MpiJobStatus status = job.until(Phase.Failed);
    Pod pod = job.pods().getLast();
    assertThat(status.restarts()).isEqualTo(1);
    assertThat(status.message())
        .startsWith(
            "rank 3 (pod %s, node %s) "
                .formatted(pod.getMetadata().getName(), pod.getSpec().getNodeName()))
        .contains("7");
    assertThat(status.failure().exitCode()).isEqualTo(7);
    assertThat(status.failure().output()).isEqualTo("giving up 2");
    assertThat(job.logs()).contains("giving up 2");
  }

  @Test
  void aDeletedPodRestartsTheWholeJobAsADisruption() {
    TestJob job = job(TestJob.WAIT).spec("pods: 2").apply();
    job.untilRunning(1);
    cluster.client().resource(job.pods().getLast()).delete();

    MpiJobStatus status = job.untilRunning(2);
    assertThat(status.failure().reason()).isEqualTo("PodDeleted");
    assertThat(List.of(status.restarts(), status.disruptions())).containsExactly(1, 1);
    job.release();
    job.until(Phase.Succeeded);
  }

  @Test
  void aCommandThatDoesNotExist() {
    assertThat(
            job("").container("command: [no-such-program]").apply().until(Phase.Failed).message())
        .contains("no-such-program");
  }

  @Test
  void anImageThatCannotBePulledUntilTheStartupTimeout() {
    TestJob job =
        job("true").container("image: 'localhost/absent:1', imagePullPolicy: Never").apply();
    assertThat(job.untilReason("ImageUnavailable").message())
        .contains("cannot pull the image localhost/absent:1");

    job.spec("startupTimeoutSeconds: 1").apply().untilReason("StartupTimeout");
    job.untilNoPods();
  }

  @Test
  void anImageThatCannotRunTheDistribution() {
    assertThat(
            job("true")
                .container("image: 'localhost/pause:1'")
                .apply()
                .until(Phase.Failed)
                .message())
        .contains("The image needs glibc");
  }

  @Test
  void runningOutOfMemory() {
    TestJob job = job("tail /dev/zero").container("resources: {limits: {memory: 160Mi}}").apply();

    assertThat(job.until(Phase.Failed).message()).contains("ran out of memory");
  }

  @Test
  void aServerThatThePodCannotReachUntilTheDeadline() {
    TestJob job = job("true").pod("dnsPolicy: None, dnsConfig: {nameservers: [127.0.0.1]}").apply();
    assertThat(job.untilReason("ServerUnreachable").message())
        .contains("PMI server at rankwire-operator.rankwire-system.svc");

    job.spec("activeDeadlineSeconds: 1").apply().untilReason("DeadlineExceeded");
    job.untilPodsFinish();
    assertThat(job.pods()).hasSize(1);
  }

  @Test
  void aQuotaThatIsExceededUntilItIsLifted() {
    sandbox.limit("none", "pods=0");
    TestJob job = job("true").pod("nodeSelector: {rack: absent}").apply();
    assertThat(job.untilReason("QuotaExceeded").message()).contains("exceeded quota: none");

    sandbox.kubectl("delete", "quota", "none").orThrow();
    assertThat(job.untilReason("DoesNotFit").message())
        .startsWith("needs 1 pod; 0 fit")
        .contains("node affinity/selector");
  }

  @Test
  void anAdmissionRefusal() {
    assertThat(job("true").pod("hostPID: true").apply().untilReason("CreationRefused").message())
        .contains("violates PodSecurity");
  }

  @Test
  void templatesThatNoPodCanHave() {
    TestJob unbound =
        new TestJob(cluster, sandbox, "unbound", "true")
            .container("ports: [{containerPort: 99999999999}]")
            .apply();
    TestJob refused =
        job("true").container("volumeMounts: [{name: absent, mountPath: /data}]").apply();

    assertThat(unbound.until(Phase.Failed).message())
        .contains("containers[0].ports[0].containerPort");
    assertThat(refused.until(Phase.Failed).message()).contains("volumeMounts[0].name");
  }
}
