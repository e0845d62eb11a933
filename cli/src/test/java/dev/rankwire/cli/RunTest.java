package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
  @RegisterExtension final Workspace work = new Workspace();

  static String manifest(String spec, String container) {
    return """
        # A comment.
        apiVersion: rankwire.dev/v1
        kind: MPIJob
        metadata: {name: test}
        spec:
          %s
          template:
            spec:
              containers:
                - {name: main, image: any, %s}
        """
        .formatted(spec.replace("\n", "\n  "), container);
  }

  private Launch run(String manifest) throws IOException {
    return work.rankwire("run", "-f", work.write("job.yaml", manifest).toString());
  }

  private Launch runScript(String spec, String script) throws IOException {
    return run(manifest(spec, "command: " + work.script(script)));
  }

  @Test
  void runsAFileSavedOnWindowsAndNamesWhatItLeavesOut() throws Exception {
    String job =
        manifest(
            "pods: 2\nranksPerPod: 2",
            """
            command: [sh, -c], args: ['echo $RANKWIRE_RANK $RANKWIRE_LOCAL_RANK $(B) $$(cat here) $A'], \
            env: [{name: A, value: é}, {name: B, value: $(A)b}, \
            {name: C, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]\
            """);
    work.write("here", "file");
    String other = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: src}}\n";
    Launch run = run("\uFEFF" + (job + other).replace("\n", "\r\n")).expectStatus(0);
    assertThat(run.output().lines())
        .containsExactlyInAnyOrder(
            "0 0 éb file é", "1 1 éb file é", "2 0 éb file é", "3 1 éb file é");
    assertThat(run.errors())
        .isEqualTo(
            "rankwire: with no cluster, this leaves out: image, the variable C, ConfigMap/src\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pods: 0 | command: [a] | spec.pods",
        "pods: 1 | tty: true | command",
        "rankPerPod: 2 | command: [a] | spec.rankPerPod"
      })
  void refusesABadManifestNamingTheField(String spec, String container, String field)
      throws Exception {
    assertThat(run(manifest(spec, container)).expectStatus(2).errors())
        .contains(field)
        .hasLineCount(1);
  }

  @Test
  void aFailureInOnePodEndsAllAndIsRetriedAsOftenAsAllowed() throws Exception {
    Launch run =
        runScript(
            "pods: 2\nbackoffLimit: 1",
            "[ $PMI_RANK = 1 ] && exit $((RANKWIRE_ATTEMPT + 2)); forever");
    assertThat(run.expectStatus(4).remarks().stream().skip(1))
        .containsExactly(
            "rankwire: rank 1: exited with status 3; starting the job again",
            "rankwire: rank 1: exited with status 4");
  }

  @Test
  void aStalledReaderLosesNoOutputOfAFailedJob() throws Exception {
    // Rank 0 fills every pipe, so that its agent is still writing when the other pod has gone.
    String script =
        """
        [ $PMI_RANK = 0 ] && while printf '%01000d\\n' 0; do echo >>written; done
        await written; sleep 0.5; echo $PPID >agent.pid; exit 3
        """;
    work.write("job.yaml", manifest("pods: 2", "command: " + work.script(script)));
    Launch run =
        work.shell(
            """
            set -o pipefail
            "$RANKWIRE" run -f - <job.yaml | {
              until [ -s agent.pid ] && [ ! -e /proc/$(<agent.pid) ]; do sleep 0.05; done
              sleep 1; wc -l
            }
            """);
    int read = Integer.parseInt(run.expectStatus(3).output().strip());
    assertThat(read).isGreaterThanOrEqualTo(Files.readAllLines(work.file("written")).size());
  }

  @Test
  void controlCEndsAllPodsAndIsNotRetried() throws Exception {
    Launch run = runScript("pods: 2\nbackoffLimit: 5", "trap '' INT; echo ready; forever");
    run.awaitOutput("ready", 2).signal("INT");
    assertThat(run.expectStatus(130).remarks().stream().skip(1))
        .containsExactly("rankwire: interrupted");
  }

  @Test
  void killingTheCommandKillsAgentsAndRanks() throws Exception {
    Launch run = runScript("pods: 1", "echo ready; forever");
    run.awaitOutput("ready", 1).signal("KILL");
    run.expectStatus(137);
  }

  @Test
  void theDeadlineEndsTheJob() throws Exception {
    assertThat(runScript("activeDeadlineSeconds: 1", "forever").expectStatus(124).errors())
        .contains("activeDeadlineSeconds");
  }
}
