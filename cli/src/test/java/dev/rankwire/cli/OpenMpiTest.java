package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Open MPI 4.1, whose PMIx client is of version 3, and 5.0, by direct launch on one machine. */
@Tag("peers")
class OpenMpiTest {
  @TempDir static Path built;
  @RegisterExtension final Workspace work = new Workspace();

  @BeforeAll
  static void installAndCompile() throws Exception {
    for (String version : List.of("4.1", "5.0")) {
      String name = "openmpi" + version.charAt(0);
      Peers.install(name);
      for (String program : List.of("sum", "spawn", "troubled", "halves")) {
        Peers.compile(name, program + ".c", built.resolve(program + version.charAt(0)).toString());
      }
    }
  }

  /** In a script, the C programs and {@code python} are those of this version. */
  private String scriptOf(int version, String script) throws IOException {
    String prelude =
        """
        for name in sum spawn troubled halves; do eval "$name() { exec %s/${name}%d \\"\\$@\\"; }"; done
        python() { exec %s/openmpi%2$d/bin/python "$@"; }
        """
            .formatted(built, version, Peers.PEERS);
    return work.write("rank.sh", prelude + script).toString();
  }

  private Launch start(String... words) throws IOException {
    return work.start(
        Map.of(),
        Workspace.join(
            Workspace.join(Peers.ISOLATED, List.of(Workspace.RANKWIRE)), List.of(words)));
  }

  private Launch inOnePod(int version, String script) throws IOException {
    return start("mpiexec", "-n", "2", "sh", scriptOf(version, script));
  }

  private Launch inTwoPods(int version, String script) throws IOException {
    work.write(
        "job.yaml",
        RunTest.manifest(
            "pods: 2\nranksPerPod: 2", "command: [sh, " + scriptOf(version, script) + "]"));
    return start("run", "-f", "job.yaml");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void aScriptRunsOneProgramAfterAnotherAndNoFileIsLeft(int version) throws Exception {
    String script = "(sum names) && (sum) && echo $OMPI_MCA_btl_sm_backing_directory >folder";
    assertThat(inOnePod(version, script).expectStatus(0).output().lines())
        .containsExactlyInAnyOrder(
            "size 2 sum 1 sharing 2", "found harbour", "size 2 sum 1 sharing 2");
    assertThat(work.shell("test -s folder && test ! -e $(cat folder)").status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void pythonSharesMemoryOnlyInsideAPodAndSpawnsAcrossPods(int version) throws Exception {
    Launch job = inTwoPods(version, "python " + Workspace.PROGRAMS.resolve("family.py"));
    assertThat(job.expectStatus(0).output().lines())
        .containsExactly("Open MPI " + version + " sharing 2", "size 6 sum 15");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void aProgramSpawnsSeveralInOnePod(int version) throws Exception {
    assertThat(inOnePod(version, "spawn").expectStatus(0).output().lines())
        .containsExactlyInAnyOrder(
            "first is program 0", "first is program 0", "second is program 1", "size 5 sum 10");
  }

  /** As in a job of many pods, no fence brings the addresses of other pods. */
  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void podsConnectThroughAPublishedPortWithAddressesOnDemand(int version) throws Exception {
    String script =
        "export OMPI_MCA_pmix_base_async_modex=1 OMPI_MCA_pmix_base_collect_data=0; halves";
    assertThat(inTwoPods(version, script).expectStatus(0).output())
        .isEqualTo("port: size 4 sum 6\n");
  }

  @Test
  void aSessionMakesACommunicatorAcrossPods() throws Exception {
    assertThat(inTwoPods(5, "halves session").expectStatus(0).output())
        .isEqualTo("session: size 4 sum 6\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4 | troubled abort                | 42  | called MPI_Abort with code 42
          5 | troubled abort                | 42  | called MPI_Abort with code 42
          4 | troubled crash                | 139 | was killed by SIGSEGV
          5 | troubled crash                | 139 | was killed by SIGSEGV
          5 | test $PMIX_RANK = 1 && exit; sum | 1 | exited without calling MPI_Init, and the other ranks are waiting for it
          """)
  void aFailureNamesItsRank(int version, String script, int status, String cause) throws Exception {
    assertThat(inOnePod(version, script).expectStatus(status).remarks())
        .containsExactly("rankwire: rank 1: " + cause);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void aRankThatDiesOfTheSignalTakesNoOtherWithIt(int version) throws Exception {
    Launch job = inOnePod(version, "troubled save-alone 1").awaitOutput("is ready", 2);
    job.signal("TERM");
    assertThat(job.expectStatus(143).output()).contains("rank 0 has saved");
  }

  @Test
  void aUserWithNoAccountAndNoHomeCanRunAProgram() throws Exception {
    List<String> nobody = List.of("unshare", "--map-user=4711", "env", "-u", "HOME");
    List<String> job = List.of(Workspace.RANKWIRE, "mpiexec", "-n", "2", built + "/sum4");
    Launch launch =
        work.start(Map.of(), Workspace.join(Workspace.join(Peers.ISOLATED, nobody), job));
    assertThat(launch.expectStatus(0).output()).isEqualTo("size 2 sum 1 sharing 2\n");
  }

  @Test
  void aCallerThatSaysNothingOrLeavesHalfWayHoldsUpNoRank() throws Exception {
    String script =
        """
        port=/dev/tcp/127.0.0.1/${PMIX_SERVER_URI3##*:}
        exec 7<>$port; : <>$port; printf x >$port
        (sum)
        """;
    Launch job = start("mpiexec", "-n", "2", "bash", scriptOf(4, script));
    assertThat(job.expectStatus(0).output()).isEqualTo("size 2 sum 1 sharing 2\n");
  }

  @Test
  void aProgramInTheWorkingFolderNeedsNoPath() throws Exception {
    Files.copy(built.resolve("sum4"), work.file("solve"), StandardCopyOption.COPY_ATTRIBUTES);
    assertThat(start("mpiexec", "-n", "2", "solve").expectStatus(0).output())
        .isEqualTo("size 2 sum 1 sharing 2\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void aJobOfOneRankCanStillRunMpirun(int version) throws Exception {
    String mpirun = Peers.PEERS + "/openmpi" + version + "/bin/mpirun";
    String line =
        "%s --allow-run-as-root --oversubscribe -n 2 %s/sum%d".formatted(mpirun, built, version);
    assertThat(start("mpiexec", "-n", "1", "sh", "-c", line).expectStatus(0).output())
        .isEqualTo("size 2 sum 1 sharing 2\n");
  }

  @Test
  void aCrashOfTheServerFailsTheJobWithItsCause() throws Exception {
    Launch job = inOnePod(5, "troubled slow").awaitOutput("is ready", 2);
    ProcessHandle server =
        ProcessHandle.of(job.pid())
            .orElseThrow()
            .children()
            .filter(child -> child.info().command().orElse("").endsWith("/java"))
            .findFirst()
            .orElseThrow();
    assertThat(server.info().commandLine().orElseThrow()).doesNotContain("rankwire-" + job.pid());
    Launch.signal("KILL", server.pid());

    assertThat(job.expectStatus(137).remarks())
        .containsExactly("rankwire: lost its PMIx server, which was killed by SIGKILL");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5})
  void ranksStayWhereTheAgentHasBoundThem(int version) throws Exception {
    String script =
        "python -c 'import os; before = os.sched_getaffinity(0); from mpi4py import MPI;"
            + " print(before == os.sched_getaffinity(0))'";
    String rank = scriptOf(version, script);
    for (String binding : List.of("none", "core")) {
      Launch job = start("mpiexec", "--bind-to", binding, "-n", "1", "sh", rank);
      assertThat(job.expectStatus(0).output()).isEqualTo("True\n");
    }
  }
}
