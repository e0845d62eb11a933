package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Java ranks in a small container, whose limit the kernel enforces. */
@ClusterTest
record MemoryLimitTest(Cluster cluster, Sandbox sandbox) {
  private static final String LIMIT = "resources: {limits: {memory: 400Mi}}";

  @Test
  void ranksStayInsideTheirShares() throws IOException {
    String source =
        Files.readString(
            Command.CHECKOUT.resolve("e2e/src/test/resources/programs/MemoryShare.java"));
    TestJob job =
        new TestJob(cluster, sandbox, "share", "")
            .java(source)
            .spec("pods: 2, ranksPerPod: 2, backoffLimit: 0")
            .container(LIMIT)
            .apply();

    job.until(Phase.Succeeded);
    assertThat(job.logs()).contains("rank 0 is through, with a share of 144 MiB");
  }

  /** Or the other test would show nothing. */
  @Test
  void theNodesKillWhatGoesPastTheLimit() {
    TestJob job =
        new TestJob(
                cluster, sandbox, "glutton", "dd if=/dev/zero of=/dev/null bs=600000000 count=1")
            .spec("pods: 1, backoffLimit: 0")
            .container(LIMIT)
            .apply();

    assertThat(job.until(Phase.Failed).reason()).isEqualTo("OutOfMemory");
  }
}
