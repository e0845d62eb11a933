package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LostOutputTest {
  private static final String MPIEXEC = "mpiexec -n 2 bash rank.sh";
  private static final String RUN = "run -f job.yaml";

  @RegisterExtension final Workspace work = new Workspace();

  private Launch launch(String command, String script, String redirection) throws IOException {
    work.write("rank.sh", script);
    work.write(
        "job.yaml",
        """
        apiVersion: rankwire.dev/v1
        kind: MPIJob
        metadata: {name: test}
        spec:
          pods: 2
          backoffLimit: 3
          template: {spec: {containers: [{name: main, image: any, command: [bash, rank.sh]}]}}
        """);
    return work.shell("set -o pipefail; \"$RANKWIRE\" " + command + " " + redirection);
  }

  @ParameterizedTest
  @ValueSource(strings = {MPIEXEC, RUN})
  void aFullDiskFailsAJobWhoseRanksAllSucceed(String command) throws Exception {
    Launch job = launch(command, "printf result", ">/dev/full").expectStatus(1);
    assertThat(job.errors())
        .containsOnlyOnce("cannot write to standard output: No space left on device");
  }

  /** The ranks ignore SIGPIPE, as a JVM does. */
  @ParameterizedTest
  @ValueSource(strings = {MPIEXEC, RUN})
  void aClosedPipeEndsRanksThatWouldPrintOn(String command) throws Exception {
    String script = "trap '' PIPE; while :; do echo line 2>/dev/null; sleep 0.01; done";
    Launch job = launch(command, script, "| head -1").expectStatus(141);
    assertThat(job.output()).isEqualTo("line\n");
    assertThat(job.errors())
        .containsOnlyOnce("nothing reads its standard output")
        .doesNotContain("again");
  }

  @Test
  void eachRanksOutputIsAlsoKeptInItsOwnFile() throws Exception {
    Launch job = inFolder("my logs", "echo out $RANKWIRE_RANK; echo error $RANKWIRE_RANK >&2");

    assertThat(job.expectStatus(0).output()).contains("out 0", "out 1");
    assertThat(Files.readAllLines(work.file("my logs/attempt-1/rank-1.log")))
        .containsExactlyInAnyOrder("out 1", "error 1");
  }

  @Test
  void anOutputFileThatCannotBeWrittenFailsTheJob() throws Exception {
    work.write("taken", "");
    Files.createDirectories(work.file("full/attempt-1"));
    Files.createSymbolicLink(work.file("full/attempt-1/rank-1.log"), Path.of("/dev/full"));

    assertThat(inFolder("taken", "true").expectStatus(1).errors())
        .contains("cannot write its output in taken");
    assertThat(inFolder("full", "echo a line; sleep 60").expectStatus(1).errors())
        .contains("cannot write to full/attempt-1/rank-1.log: No space left on device");
  }

  private Launch inFolder(String folder, String script) throws Exception {
    return work.rankwire(
        "mpiexec", "-n", "2", "-genv", "RANKWIRE_OUTPUT_FOLDER", folder, "sh", "-c", script);
  }

  @Test
  void lostErrorsCountToo() throws Exception {
    Launch job = launch(MPIEXEC, "echo problem >&2", "2>/dev/full");
    assertThat(job.status()).isOne();
  }
}
