package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** A job has succeeded only when all of its template's containers have. */
@ClusterTest
record RemainingWorkTest(Cluster cluster, Sandbox sandbox) {
  private static final String NATIVE_SIDECAR =
      """
      initContainers: [{name: sidecar, image: 'rankwire/examples:dev', restartPolicy: Always,
        command: [sh, -c, 'trap "exit 9" TERM; while :; do sleep 1; done'],
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]""";

  @Test
  void anEntrypointAndAnUploaderWorkOnAfterTheRanksAndANativeSidecarKeepsNoJobAlive() {
    String script =
        "#!/bin/sh\n\"$@\"\n[ $RANKWIRE_AGENT_POD_INDEX = 0 ] || exit 0\n%s\nexit 1\n"
            .formatted(TestJob.WAIT);
    sandbox.kubectl("create", "configmap", "script", "--from-literal=run=" + script).orThrow();
    TestJob entrypoint =
        new TestJob(cluster, sandbox, "entrypoint", "")
            .spec("pods: 2")
            .pod("volumes: [{name: script, configMap: {name: script, defaultMode: 493}}]")
            .container(
                "image: 'rankwire/examples-mpich:dev', command: [], args: [hostname],"
                    + " volumeMounts: [{name: script, mountPath: /entrypoint, subPath: run}]")
            .apply();
    TestJob uploader =
        new TestJob(cluster, sandbox, "uploader", "true")
            .another("containers", TestJob.WAIT + "; echo UPLOADED")
            .pod(NATIVE_SIDECAR)
            .apply();
    String first = awaited(entrypoint, "main");
    String uploading = awaited(uploader, "other");

    // Longer than the operator waits for the pods of an attempt that has failed.
    Instant until = Instant.now().plus(Duration.ofSeconds(58));
    Cluster.await("a minute to pass").until(() -> Instant.now().isAfter(until));
    awaited(entrypoint, "main");
    awaited(uploader, "other");
    sandbox.kubectl("exec", first, "--", "touch", "/dev/shm/go");
    sandbox.kubectl("exec", uploading, "-c", "other", "--", "touch", "/dev/shm/go");

    MpiJobStatus failed = entrypoint.until(Phase.Failed);
    assertThat(failed.message()).contains("container main of pod " + first, "status 1");
    uploader.until(Phase.Succeeded);
    assertThat(sandbox.kubectl("logs", uploading, "-c", "other").orThrow()).isEqualTo("UPLOADED\n");
  }

  @Test
  void anUploaderThatIsEvictedHasNotFinishedAndOneThatFailsFailsTheJob() {
    TestJob job =
        new TestJob(cluster, sandbox, "uploader", "true")
            .another(
                "containers",
                "trap 'exit 0' TERM; until [ -e /dev/shm/go ]; do sleep 0.5; done; exit 4")
            .apply();
    sandbox.kubectl("delete", "pod", awaited(job, "other")).orThrow();
    job.until("is in attempt 2", status -> status.attempt().number() == 2);
    sandbox.kubectl("exec", awaited(job, "other"), "-c", "other", "--", "touch", "/dev/shm/go");

    MpiJobStatus status = job.until(Phase.Failed);
    assertThat(status.disruptions()).isEqualTo(1);
    assertThat(status.failure().exitCode()).isEqualTo(4);
    assertThat(status.message()).contains("container other");
  }

  /** Returns the name of pod 0, once the job waits for this container of it. */
  private String awaited(TestJob job, String container) {
    job.untilReason("AwaitingContainers");
    String pod = job.pods().getFirst().getMetadata().getName();
    assertThat(job.status().message()).contains("container " + container + " of pod " + pod);
    return pod;
  }
}
