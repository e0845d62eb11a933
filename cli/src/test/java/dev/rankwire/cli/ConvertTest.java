package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConvertTest {
  @RegisterExtension final Workspace work = new Workspace();

  @Test
  void printsTheNativeJobInAnyLocaleAndSaysWhatIsLost() throws Exception {
    work.write(
        "job.yaml",
        Files.readString(Workspace.CHECKOUT.resolve("examples/kubeflow/pi.yaml"))
            .replace("/examples/pi]", "/examples/π]\n              resources: {limits: {cpu: 1}}"));
    Launch convert = work.shell("LC_ALL=C \"$RANKWIRE\" convert -f - <job.yaml").expectStatus(0);
    assertThat(convert.output())
        .startsWith("apiVersion: rankwire.dev/v1\n")
        .contains("- /examples/π")
        .doesNotContain("launch:", "mpirun");
    assertThat(convert.errors())
        .startsWith(
            "rankwire: pi: spec.mpiReplicaSpecs.Launcher.template.spec.containers[0].resources: is left out");
  }
}
