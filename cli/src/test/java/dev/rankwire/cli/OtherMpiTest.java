package dev.rankwire.cli;

import static dev.rankwire.cli.Peers.ISOLATED;
import static dev.rankwire.cli.Peers.PEERS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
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

/** Real MPICH and MVAPICH, and every library under its own {@code mpirun}. */
@Tag("peers")
class OtherMpiTest {
  @TempDir static Path built;
  @RegisterExtension final Workspace work = new Workspace();

  @BeforeAll
  static void installAndCompile() throws Exception {
    for (String library : List.of("mpich", "mpich4", "mvapich", "openmpi5")) {
      install(library);
    }
  }

  private static void install(String name) throws Exception {
    Peers.install(name);
    Peers.compile(name, "sum.c", program(name));
    Peers.compile(name, "spawn.c", program(name) + "-spawn");
  }

  private static String program(String library) {
    return built.resolve(library).toString();
  }

  private Launch isolated(int pmiVersion, String... words) throws IOException {
    return work.start(
        Map.of("MPIR_CVAR_PMI_VERSION", Integer.toString(pmiVersion)),
        Workspace.join(ISOLATED, List.of(words)));
  }

  private Launch mpiexec(int pmiVersion, String... command) throws IOException {
    return isolated(
        pmiVersion,
        Workspace.join(List.of(Workspace.RANKWIRE, "mpiexec", "-n", "2"), List.of(command))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({"mpich,1", "mpich4,2", "mvapich,1", "mvapich,2"})
  void aNativeProgramSharesMemoryAndPublishesNames(String library, int pmiVersion)
      throws Exception {
    assertThat(mpiexec(pmiVersion, program(library), "names").expectStatus(0).output().lines())
        .containsExactlyInAnyOrder("size 2 sum 1 sharing 2", "found harbour");
  }

  @ParameterizedTest
  @CsvSource({"mpich,1", "mvapich,2"})
  void acrossPodsOnlyThoseOfOnePodShareMemory(String library, int pmiVersion) throws Exception {
    work.write(
        "job.yaml",
        RunTest.manifest("pods: 2\nranksPerPod: 2", "command: [" + program(library) + "]"));
    assertThat(
            isolated(pmiVersion, Workspace.RANKWIRE, "run", "-f", "job.yaml")
                .expectStatus(0)
                .output())
        .isEqualTo("size 4 sum 6 sharing 2\n");
  }

  @ParameterizedTest
  @CsvSource({"mpich,1", "mvapich,2"})
  void anAbortEndsTheJobWithItsCode(String library, int pmiVersion) throws Exception {
    assertThat(mpiexec(pmiVersion, program(library), "abort").expectStatus(42).remarks())
        .containsExactly("rankwire: rank 1: called MPI_Abort with code 42");
  }

  /** MPICH 4.2 hangs after a spawn across nodes, also under its own launcher. */
  @ParameterizedTest
  @CsvSource({"mpich,1,2", "mpich4,2,1", "mvapich,1,2", "mvapich,2,2"})
  void aNativeProgramSpawns(String library, int pmiVersion, int pods) throws Exception {
    work.write(
        "job.yaml",
        RunTest.manifest(
            "pods: " + pods + "\nranksPerPod: " + 2 / pods,
            "command: [" + program(library) + "-spawn]"));
    Launch job = isolated(pmiVersion, Workspace.RANKWIRE, "run", "-f", "job.yaml");
    assertThat(job.expectStatus(0).output().lines())
        .containsExactlyInAnyOrder(
            "first is program 0", "first is program 0", "second is program 1", "size 5 sum 10");
  }

  /** Builds that speak PMIx too would refuse to choose, or start a server that they do not need. */
  @ParameterizedTest
  @CsvSource({"mpich", "mpich4", "mvapich"})
  void withNoSettingALibraryThatSpeaksPmiStartsNoPmixServer(String library) throws Exception {
    String script = program(library) + " && ! ls $OMPI_MCA_btl_sm_backing_directory";
    List<String> words = List.of(Workspace.RANKWIRE, "mpiexec", "-n", "2", "sh", "-c", script);
    assertThat(work.start(Map.of(), Workspace.join(ISOLATED, words)).expectStatus(0).output())
        .isEqualTo("size 2 sum 1 sharing 2\n");
  }

  @Test
  void theOsuBenchmarkRunsAndValidates() throws Exception {
    Path osu = PEERS.resolve("mvapich/libexec/osu-micro-benchmarks/mpi/collective/osu_allreduce");
    assertThat(
            mpiexec(1, osu.toString(), "-c", "-m", "1024:1024", "-i", "2", "-x", "1")
                .expectStatus(0)
                .output())
        .containsPattern("1024 .* Pass");
  }

  @Test
  void aPythonScriptRuns() throws Exception {
    String script =
        "from mpi4py import MPI; world = MPI.COMM_WORLD; print(world.allgather(world.rank))";
    assertThat(
            mpiexec(1, PEERS.resolve("mpich4/bin/python").toString(), "-c", script)
                .expectStatus(0)
                .output())
        .isEqualTo("[0, 1]\n[0, 1]\n");
  }

  private Launch mpirunJob(String script) throws IOException {
    work.write(
        "job.yaml",
        RunTest.manifest(
            "launch: Mpirun\npods: 2\nranksPerPod: 2",
            "command: %s, env: [{name: HOME, value: %s}]"
                .formatted(work.script(script), work.file(""))));
    return isolated(1, Workspace.RANKWIRE, "run", "-f", "job.yaml");
  }

  /** The pods share a host name here, so the library cannot tell which ranks share a pod. */
  @ParameterizedTest
  @CsvSource({"mpich,2", "mvapich,2", "openmpi5,0"})
  void itsOwnMpirunFillsEverySlotAndPassesOnAnAbort(String library, int ranksInPod1)
      throws Exception {
    String script =
        """
        %1$s sh -c 'echo "$SSH_CONNECTION"' | grep -c '127.0.0.2 22'
        %1$s %2$s
        %1$s %2$s abort >&2
        """
            .formatted(PEERS.resolve(library + "/bin/mpirun"), program(library));
    assertThat(mpirunJob(script).expectStatus(42).output())
        .startsWith(ranksInPod1 + "\nsize 4 sum 6 sharing ");
  }

  @Test
  void openMpiStartsItsDaemonThroughTheStandIn() throws Exception {
    String script = Peers.mpirunAcrossPods(work, "openmpi5", program("openmpi5"));
    assertThat(mpirunJob(script).expectStatus(0).output()).isEqualTo("size 4 sum 6 sharing 2\n");
  }

  @Test
  void aJavaProgramRunsAndAbortsUnderMpichsLauncher() throws Exception {
    String hydra = PEERS.resolve("mpich/bin/mpiexec").toString();
    String java = Workspace.HOME.resolve("bin/java").toString();
    assertThat(
            isolated(1, hydra, "-n", "2", java, Workspace.PROGRAMS + "/Sum.java")
                .expectStatus(0)
                .output())
        .isEqualTo("size 2 sum 1\n");
    assertThat(
            isolated(1, hydra, "-n", "2", java, Workspace.PROGRAMS + "/Misbehave.java", "abort")
                .status())
        .isNotZero();
  }
}
