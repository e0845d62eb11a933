package dev.rankwire.cli;

import static dev.rankwire.cli.Peers.ISOLATED;
import static dev.rankwire.cli.Peers.PEERS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks of other libraries that hang, fail or are told to stop, with and without their mpirun. */
@Tag("peers")
class TroubledRanksTest {
  private static final String SCRIPT = Workspace.PROGRAMS.resolve("troubled.py").toString();

  /** As in a pod, nothing here has the capability that would let it trace any process. */
  private static final List<String> UNPRIVILEGED =
      List.of("setpriv", "--bounding-set", "-sys_ptrace");

  @TempDir static Path built;
  @RegisterExtension final Workspace work = new Workspace();

  @BeforeAll
  static void installAndCompile() throws Exception {
    for (String library : List.of("mpich", "mvapich", "openmpi5", "openmpi4")) {
      Peers.install(library);
      Peers.compile(library, "troubled.c", built.resolve(library).toString());
    }
  }

  /** As in {@code troubled.c:29}, for the line that ends with this comment. */
  private static String lineOf(String file, String comment) throws IOException {
    List<String> lines = Files.readAllLines(Workspace.PROGRAMS.resolve(file));
    int index =
        IntStream.range(0, lines.size())
            .filter(each -> lines.get(each).endsWith(" " + comment))
            .findFirst()
            .orElseThrow();
    return file + ":" + (index + 1);
  }

  private Launch isolated(String... words) throws IOException {
    return work.start(
        Map.of(), Workspace.join(Workspace.join(ISOLATED, UNPRIVILEGED), List.of(words)));
  }

  /** One rank in each of two pods. */
  private Launch mpirun(String library, String program) throws IOException {
    String script = Peers.mpirunAcrossPods(work, library, program + " && echo next step");
    work.write(
        "job.yaml",
        RunTest.manifest(
            "launch: Mpirun\npods: 2",
            "command: %s, env: [{name: HOME, value: %s}]"
                .formatted(work.script(script), work.file(""))));
    return isolated(Workspace.RANKWIRE, "run", "-f", "job.yaml");
  }

  private String why(Launch job) throws Exception {
    String pid = Long.toString(job.pid());
    List<String> beside =
        Workspace.join(List.of("nsenter", "-t", pid, "-U", "--preserve-credentials"), UNPRIVILEGED);
    return work.start(
            Map.of(), Workspace.join(beside, List.of(Workspace.RANKWIRE, "why", "--pid", pid)))
        .expectStatus(0)
        .output();
  }

  /** With {@code save-alone}, rank 1 dies of the signal at once, which mpirun would answer. */
  @ParameterizedTest
  @CsvSource({"mpich,save-alone,1", "openmpi5,save-alone,1", "openmpi4,save,2"})
  void everyRankGetsTheGracePeriodWhateverMpirunWouldDo(String library, String mode, int savers)
      throws Exception {
    Launch job = mpirun(library, built.resolve(library) + " " + mode + " 2");
    job.awaitOutput("is ready", 2).signal("TERM");

    assertThat(job.expectStatus(143).output()).doesNotContain("next step");
    assertThat(job.output().lines().filter(line -> line.endsWith("has saved"))).hasSize(savers);
  }

  /** After {@code exit}, Hydra by itself would leave rank 0 waiting for ever. */
  @ParameterizedTest
  @CsvSource({
    "mpich,exit,exited with status 3",
    "mvapich,abort,called MPI_Abort",
    "openmpi5,crash,was killed by SIGSEGV"
  })
  void theRankThatFailedFirstIsNamed(String library, String mode, String cause) throws Exception {
    Launch job = mpirun(library, built.resolve(library) + " " + mode);

    assertThat(job.status()).isNotZero();
    assertThat(job.remarks()).last().asString().startsWith("rankwire: rank 1: " + cause);
  }

  @Test
  void whyNamesEachRanksCallUnderMpirun() throws Exception {
    Launch job = mpirun("openmpi5", "-n 3 --oversubscribe " + built.resolve("openmpi5") + " stuck");

    assertThat(why(job.awaitOutput("is ready", 3)).lines())
        .endsWith(
            "  ranks 0-1 are in MPI_Barrier at main (" + lineOf("troubled.c", "meets") + ")",
            "  rank 2 is in MPI_Recv at exchange (" + lineOf("troubled.c", "receives") + ")",
            "Odd one out: rank 2 stayed in another call than ranks 0-1.");
  }

  /** The shell stays between the agent and the program. */
  @Test
  void aLookFindsPythonsLinesInAnyThreadAndDisturbsNoRank() throws Exception {
    String python = PEERS.resolve("openmpi4/bin/python") + " " + SCRIPT + " stuck; exit";
    Launch job = isolated(Workspace.RANKWIRE, "mpiexec", "-n", "2", "sh", "-c", python);
    job.awaitOutput("is ready", 2);

    assertThat(why(job).lines())
        .endsWith(
            "  rank 0 is outside MPI, in epoll_wait at wait_delicately ("
                + lineOf("troubled.py", "sleeps")
                + ")",
            "  rank 1 is in MPI_Recv at exchange (" + lineOf("troubled.py", "receives") + ")",
            "Straggler: rank 1 stayed in MPI, and rank 0 did not.");
    assertThat(job.errors()).doesNotContain("disturbed");
    for (ProcessHandle process : job.processes()) {
      assertThat(Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")))
          .contains("TracerPid:\t0")
          .noneMatch(line -> line.contains("stop"));
    }
  }

  @Test
  void whereTheKernelForbidsALookItSaysWhatWouldAllowOne() throws Exception {
    String python = PEERS.resolve("openmpi4/bin/python").toString();
    Launch job = isolated(Workspace.RANKWIRE, "mpiexec", "-n", "2", python, SCRIPT, "hide");

    assertThat(why(job.awaitOutput("is ready", 2)))
        .contains(
            "rank 0 is outside MPI",
            "rank 1 is asleep, and cannot be looked into",
            "No stack of rank 1: the process has another user or is not dumpable");
  }
}
