package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.cli.completion.Candidates;
import dev.rankwire.cli.jobs.StatusCommand;
import dev.rankwire.cli.submit.SubmitCommand;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.manifest.Manifest;
import dev.rankwire.crds.manifest.ManifestReader;
import io.fabric8.kubernetes.api.model.Quantity;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What the commands for clusters do when there is none. */
class ClusterCommandsTest {
  private static final String KUBECONFIG =
      """
      current-context: here
      contexts: [{name: here, context: {cluster: here, user: me}}]
      clusters: [{name: here, cluster: {server: "http://127.0.0.1:PORT"}}]
      users: [{name: me, user: {}}]
      """;

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void validateChecksEveryFileAndNamesTheField() throws Exception {
    Path heat = Workspace.CHECKOUT.resolve("examples/heat.yaml");
    here.write("bad.yaml", Files.readString(heat).replace("pods: 2", "pods: 0"));
    Launch plugin =
        here.start(
                Map.of(),
                List.of(
                    Workspace.HOME + "/bin/kubectl-rankwire",
                    "validate",
                    "-f",
                    "bad.yaml",
                    "-f",
                    heat.toString(),
                    here.write("empty.yaml", "").toString()))
            .expectStatus(2);
    assertThat(plugin.output()).endsWith("mpijob.rankwire.dev/heat is valid\n");
    assertThat(plugin.remarks())
        .satisfiesExactly(
            first -> assertThat(first).contains("bad.yaml", "spec.pods"),
            second -> assertThat(second).endsWith("empty.yaml: is empty"));
  }

  @Test
  void aDryRunOfSubmitGivesAManifestWithTheUsersWordsAsTheyAre() throws Exception {
    String sum = Workspace.PROGRAMS.resolve("Sum.java").toString();
    Launch submit =
        here.rankwire(
                "-n",
                "sea",
                "submit",
                "--dry-run",
                sum,
                "--pods=4",
                "--ranks-per-pod",
                "8",
                "--memory",
                "2Gi",
                "-oyaml",
                "--",
                "$(HOME)",
                "-x")
            .expectStatus(0);
    Manifest manifest = ManifestReader.read(submit.output().getBytes(UTF_8), "the output");
    JobDescription job = JobDescription.of(manifest.onlyJob());

    assertThat(manifest.onlyJob().getMetadata().getNamespace()).isEqualTo("sea");
    assertThat(manifest.otherObjects()).containsExactly("ConfigMap/" + job.name());
    assertThat(job.rankCount()).isEqualTo(32);
    assertThat(job.roleOf(0).commandLine()).endsWith("Sum", "$$(HOME)", "-x");
    assertThat(job.roleOf(0).mainContainer().getResources().getLimits())
        .containsEntry("memory", new Quantity("2Gi"));
  }

  @Test
  void aClusterThatIsAwayOrWasNotMeantIsOneLine() throws Exception {
    // Bound and not listening, so that nothing else can take the port.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
      here.write("config", KUBECONFIG.replace("PORT", Integer.toString(closed.getLocalPort())));
      Launch away =
          here.start(
              Map.of("NO_PROXY", "127.0.0.1"),
              List.of(Workspace.RANKWIRE, "list", "--kubeconfig", "config"));
      Launch misspelt =
          here.rankwire("delete", "heat", "--kubeconfig", "config", "--context", "hear");

      assertThat(away.expectStatus(1).errors())
          .startsWith(
              "rankwire: cannot reach the cluster at http://127.0.0.1:" + closed.getLocalPort())
          .hasLineCount(1);
      assertThat(misspelt.expectStatus(2).errors())
          .isEqualTo("rankwire: there is no context 'hear' in config\n");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          user: {} | user: {token: "secret\\n"}        | the token in config has a line break
          :PORT"   | :1", certificate-authority: /absent | cannot use the server, certificates or keys that config names: /absent
          """)
  void aKubeconfigThatCannotBeUsedIsOneLine(String good, String bad, String message)
      throws Exception {
    here.write(
        "config", KUBECONFIG.replace(good, bad).replace("PORT", "1").replace("http:", "https:"));
    Launch list = here.rankwire("list", "--kubeconfig", "config");

    assertThat(list.status()).isNotZero();
    assertThat(list.errors()).contains(message).doesNotContain("secret").hasLineCount(1);
  }

  @Test
  void outputThatCannotBeWrittenIsAFailure() throws Exception {
    String heat = Workspace.CHECKOUT.resolve("examples/heat.yaml").toString();
    Launch validate =
        here.start(
            Map.of(),
            List.of("sh", "-c", "\"$0\" validate \"$1\" >/dev/full", Workspace.RANKWIRE, heat));

    assertThat(validate.expectStatus(1).remarks())
        .containsExactly("rankwire: cannot write to standard output");
  }

  @Test
  void completionKnowsCommandsOptionsAndTheirValues() {
    CommandLine commands =
        new CommandLine(CommandSpec.create())
            .addSubcommand(new StatusCommand())
            .addSubcommand(new SubmitCommand());
    assertThat(Candidates.of(commands, List.of("s"))).containsExactly("status", "submit", ":4");
    assertThat(Candidates.of(commands, List.of("submit", "--ranks")))
        .containsExactly("--ranks-per-pod", ":4");
    assertThat(Candidates.of(commands, List.of("status", "-o", "y"))).containsExactly("yaml", ":4");
    assertThat(Candidates.of(commands, List.of("submit", "--dry-run=s")))
        .containsExactly("--dry-run=server", ":4");
    assertThat(Candidates.of(commands, List.of("submit", "Pi"))).containsExactly(":0");
  }
}
