package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code library: Rankwire}, in pods with a read-only root. */
@ClusterTest
record CLibraryJobsTest(Cluster cluster, Sandbox sandbox) {
  @Test
  void anImageWithMpichUsesTheRuntimeAndCannotChangeItsMind() {
    TestJob job =
        new TestJob(cluster, sandbox, "pi", "exec /examples/pi")
            .container("image: 'rankwire/examples-mpich:dev'")
            .spec("library: Rankwire, pods: 2, ranksPerPod: 2, scheduling: {onePodPerNode: true}")
            .apply();
    MpiJobStatus status = job.until(Phase.Succeeded);

    assertThat(job.logs()).contains(Examples.PI_RESULT + " (4 ranks on 2 hosts)");
    assertThat(status.transports()).containsExactlyInAnyOrder("shm", "tcp");
    String patch = "{\"spec\": {\"library\": \"Image\"}}";
    assertThat(sandbox.kubectl("patch", "rwjob", "pi", "--type=merge", "-p", patch).output())
        .contains("can only change together with spec.runId");
  }

  @Test
  void aProgramFromMpiccRunsAcrossPodsOfAnImageWithNoMpi(@TempDir Path folder) {
    String program = folder.resolve("sum").toString();
    Command.of("bin/rankwire", "mpicc", "-o", program, "cli/src/test/resources/programs/sum.c")
        .run()
        .orThrow();
    Result submit =
        new Editor(sandbox, folder)
            .rankwire(
                "submit",
                program,
                "--library=rankwire",
                "--name=sum",
                "--pods=2",
                "--ranks-per-pod=2");

    assertThat(submit.orThrow()).contains("size 4 sum 6 sharing 2");
    assertThat(sandbox.job("sum").<List<String>>get("status", "transports"))
        .containsExactlyInAnyOrder("shm", "tcp");
  }
}
