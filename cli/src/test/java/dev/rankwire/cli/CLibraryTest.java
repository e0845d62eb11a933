package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

/** Programs that were built for other MPI libraries, unchanged on Rankwire's. */
@Tag("peers")
class CLibraryTest {
  private static final Path MPICH = Peers.PEERS.resolve("mpich");

  private static final String OURS = "$RANKWIRE mpiexec --library rankwire ";

  @TempDir static Path built;
  @RegisterExtension final Workspace work = new Workspace();

  @BeforeAll
  static void installAndCompile() throws Exception {
    Peers.install("mpich");
    Peers.install("mpich4");
    Peers.install("mvapich");
    Peers.install("openmpi5");
    Peers.compile("mpich", "sum.c", built + "/sum");
  }

  /**
   * In the script, {@code $FOR_MPICH} are the flags that build for it, and {@code $PROGRAMS} the
   * sources.
   */
  private Launch shell(String script) throws IOException {
    return work.shell(
        """
        set -e
        PROGRAMS=%s BUILT=%s PEERS=%s
        FOR_MPICH="-I%4$s/include -L%4$s/lib -Wl,--disable-new-dtags,-rpath,%4$s/lib"
        %5$s
        """
            .formatted(Workspace.PROGRAMS, built, Peers.PEERS, MPICH, script));
  }

  private void assertRefusesBadSettings(String command) throws Exception {
    Launch job = shell("RANKWIRE_EAGER_LIMIT=much " + command);
    assertThat(job.status()).isNotZero();
    assertThat(job.errors()).contains("RANKWIRE_EAGER_LIMIT is \"much\"");
  }

  @Test
  void aProgramBuiltForMpichRunsOnTheRuntimeAlsoFromAScript() throws Exception {
    assertThat(shell(OURS + "-n 2 $BUILT/sum : sh -c $BUILT/sum").expectStatus(0).output())
        .isEqualTo("size 3 sum 3 sharing 3\n");
    assertRefusesBadSettings(OURS + "$BUILT/sum");
  }

  @Test
  void anAbortEndsTheJobWithItsCode() throws Exception {
    assertThat(shell(OURS + "-n 2 $BUILT/sum abort").expectStatus(42).remarks())
        .singleElement()
        .asString()
        .contains("rank 1", "42");
  }

  /** The library that it was linked with is gone, as in an image with no MPI. */
  @Test
  void debiansNameForTheLibraryWorks() throws Exception {
    String script =
        """
        gcc -c $FOR_MPICH $PROGRAMS/sum.c
        nm -u sum.o | sed -n 's/.* \\(MPI_.*\\)/void \\1(void) {}/p' > names.c
        gcc -shared names.c -o libmpich.so -Wl,-soname,libmpich.so.12
        gcc sum.o -L. -lmpich -o sum && rm libmpich.so
        """;
    assertThat(shell(script + OURS + "./sum").expectStatus(0).output())
        .isEqualTo("size 1 sum 0 sharing 1\n");
  }

  @Test
  void fortranRunsThroughMpichsOwnBindings() throws Exception {
    String script =
        "gfortran -w -fallow-argument-mismatch $FOR_MPICH $PROGRAMS/kinds.f90 -lmpifort -lmpi\n";
    assertThat(shell(script + OURS + "-n 3 ./a.out").expectStatus(0).output())
        .isEqualTo(" 3.0 3.024 T hello 2 9 5\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc $FOR_MPICH $PROGRAMS/sum.c -L. -Wl,-rpath,$PWD -ltool -lmpi; " + OURS + "./a.out",
        OURS + "-genv LD_PRELOAD $PWD/libtool.so $BUILT/sum"
      })
  void aProfilingToolSeesTheCallsWhetherLinkedOrPreloaded(String command) throws Exception {
    String script = "gcc -shared -fPIC $FOR_MPICH $PROGRAMS/tool.c -lmpi -o libtool.so\n";
    assertThat(shell(script + command).expectStatus(0).output())
        .isEqualTo("size 1 sum 0 sharing 1\nthe tool saw 1\n");
  }

  /** These are built for MVAPICH, whose library is libmpi.so.0. */
  @ParameterizedTest
  @CsvSource({
    "pt2pt/osu_bw,2",
    "collective/osu_allreduce,3",
    "collective/osu_ialltoallv,2",
    "one-sided/osu_acc_latency,2"
  })
  void theOsuBenchmarksValidate(String benchmark, int ranks) throws Exception {
    String command =
        "-n %d $PEERS/mvapich/libexec/osu-micro-benchmarks/mpi/%s -c -m 4:65536 -i 2 -x 1"
            .formatted(ranks, benchmark);
    String output = shell(OURS + command).expectStatus(0).output();
    assertThat(output.lines().filter(line -> line.matches("\\d+ .*")))
        .hasSize(15)
        .allMatch(line -> line.matches("(?i).* pass(ed)? *"));
  }

  @Test
  void anMpi4pyScriptRunsAndPythonReportsItsOwnFault() throws Exception {
    Launch job =
        shell("ulimit -c 0; " + OURS + "-n 2 $PEERS/mpich4/bin/python $PROGRAMS/arrays.py crash");
    assertThat(job.expectStatus(139).output())
        .isEqualTo("Rankwire 6.0 [{'rank': 0}, {'rank': 1}] True child\n");
    assertThat(job.errors())
        .contains("Fatal Python error: Segmentation fault", "arrays.py\", line");
  }

  @Test
  void aManifestAsksForItAndSpawnedRanksGetItToo() throws Exception {
    Peers.compile("mpich", "spawn.c", work.file("spawn").toString());
    work.write(
        "job.yaml",
        RunTest.manifest("library: Rankwire\npods: 2", "command: [" + work.file("spawn") + "]"));
    assertThat(work.rankwire("run", "-f", "job.yaml").expectStatus(0).output().lines())
        .containsExactlyInAnyOrder(
            "first is program 0", "first is program 0", "second is program 1", "size 5 sum 10");
  }

  @Test
  void mpichsOwnLauncherStartsItInAJobWithMpirun() throws Exception {
    String python =
        "from mpi4py import MPI; print(MPI.Get_library_version()[:8], MPI.COMM_WORLD.allreduce(1))";
    work.write("ranks.py", python);
    work.write(
        "job.yaml",
        RunTest.manifest(
            "library: Rankwire\nlaunch: Mpirun\npods: 2",
            "command: [%s/bin/mpirun, %s/mpich4/bin/python, %s]"
                .formatted(MPICH, Peers.PEERS, work.file("ranks.py"))));
    List<String> run = List.of(Workspace.RANKWIRE, "run", "-f", "job.yaml");
    assertThat(work.start(Map.of(), Workspace.join(Peers.ISOLATED, run)).expectStatus(0).output())
        .containsPattern("(?s)Rankwire.*Rankwire")
        .contains("2");
  }

  @Test
  void anOpenMpiProgramIsRefused() throws Exception {
    Peers.compile("openmpi5", "sum.c", work.file("sum").toString());
    Launch job = shell(OURS + "./sum").expectStatus(1);
    assertThat(job.output()).isEmpty();
    assertThat(job.errors()).contains("sum: it is built for Open MPI", "rankwire mpicc");
  }

  @Test
  void cmakeFindsTheCompilersAndItsProgramsNeedNoOtherLibrary() throws Exception {
    work.write(
        "CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.10)
        project(sum C CXX)
        find_package(MPI 4.1 REQUIRED)
        add_executable(sum sum.cpp)
        target_link_libraries(sum MPI::MPI_CXX)
        """);
    Files.copy(Workspace.PROGRAMS.resolve("sum.c"), work.file("sum.cpp"));
    String script =
        """
        cmake -DMPI_HOME="$($RANKWIRE home)/lib/c" . >&2 && make >&2
        $RANKWIRE mpiexec -n 2 ./sum
        $RANKWIRE mpicxx -Wall -Werror -c sum.cpp && $RANKWIRE mpicxx sum.o && ./a.out
        """;
    assertThat(shell(script).expectStatus(0).output())
        .isEqualTo("size 2 sum 1 sharing 2\nsize 1 sum 0 sharing 1\n");
  }

  @Test
  void theLibraryAsksForNoVersionOfGlibc() throws Exception {
    String script =
        "cd $($RANKWIRE home)/lib/c; grep -ac GLIBC_ lib/libmpi.so.12 preload/* || true";
    assertThat(shell(script).expectStatus(0).output().lines())
        .hasSize(4)
        .allMatch(line -> line.endsWith(":0"));
  }

  @Test
  void whyTopAndTheProfileNameTheCallersLine() throws Exception {
    shell("gcc -g $FOR_MPICH $PROGRAMS/stuck.c -lmpi").expectStatus(0);
    Launch job =
        work.rankwire(
                "mpiexec", "--library=rankwire", "--profile", "-n", "2", "./a.out", "deadlock")
            .awaitOutput("met", 2);
    String pid = "--pid=" + job.pid();
    Launch.eventually()
        .untilAsserted(
            () ->
                assertThat(work.rankwire("why", pid).expectStatus(0).output())
                    .contains(
                        "in MPI_Recv from ", "tag 7, at exchange (stuck.c:8)", "Deadlock: rank 0"));
    assertThat(work.rankwire("top", pid, "--interval=1").expectStatus(0).output())
        .containsPattern("\n1 +localhost +\\d+% +[\\d.]+ MiB +100% ");
    job.signal("TERM");
    job.expectStatus(143);
    assertThat(work.file("rankwire-profile.html"))
        .content(UTF_8)
        .contains("2 ranks ran", "</i>MPI_Recv<td>", "MPI_Barrier at main (stuck.c:17)")
        .doesNotContain("MPI_Comm_rank");
  }

  @Test
  void aFatalErrorNamesTheCallersLine() throws Exception {
    Launch job = shell("gcc -g $FOR_MPICH $PROGRAMS/stuck.c -lmpi; " + OURS + "./a.out wrong");
    assertThat(job.status()).isNotZero();
    assertThat(job.errors()).contains("(in MPI_Recv at exchange (stuck.c:8))");
  }
}
