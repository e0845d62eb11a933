package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaRanksTest {
  private static final String MPIEXEC = "dev.rankwire.agent.mpiexec.MpiexecMain";

  @TempDir static Path classes;
  @RegisterExtension final Workspace work = new Workspace();

  @BeforeAll
  static void compile() throws Exception {
    List<String> javac =
        List.of(
            Workspace.RANKWIRE,
            "javac",
            "--release",
            "25",
            "-Werror",
            "-d",
            ".",
            source("Misbehave"),
            source("SingleCopy"),
            source("Sum"));
    assertThat(new Launch(classes, Map.of(), javac).expectStatus(0).errors()).isEmpty();
  }

  private static String source(String name) {
    return Workspace.PROGRAMS.resolve(name + ".java").toString();
  }

  private static List<String> java(String... words) {
    return Workspace.join(
        List.of(Workspace.HOME.resolve("bin/java").toString(), "-cp", classes.toString()),
        List.of(words));
  }

  @Test
  void aSourceFileRunsWithNoFlagAndNoWarning() throws Exception {
    Launch job = work.mpiexec(2, Map.of(), List.of("java", source("Sum"))).expectStatus(0);
    assertThat(job.output()).isEqualTo("size 2 sum 1\n");
    assertThat(job.errors()).isEmpty();
  }

  @Test
  void anotherJdkNeedsOnlyTheJarsInLibMpi() throws Exception {
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            classes + ":" + Workspace.HOME.resolve("lib/mpi") + "/*",
            "Sum");
    Launch job = work.mpiexec(2, Map.of(), command).expectStatus(0);
    assertThat(job.output()).isEqualTo("size 2 sum 1\n");
    assertThat(job.errors()).isEmpty();
  }

  /** Losing it would only make long messages slower. */
  @Test
  void ranksReadLongMessagesStraightFromEachOther() throws Exception {
    Launch job = work.mpiexec(2, Map.of(), java("SingleCopy")).expectStatus(0);
    assertThat(job.output()).isEqualTo("8 MiB in one copy, 0 refusals\n");
  }

  /** Any of these would be lost in silence, and every job would only start later. */
  @Test
  void theLauncherAndTheRanksStartFromTheArchive() throws Exception {
    String log = "-Xlog:cds,class+load:file=%p.log";
    List<String> launcher =
        java(log, "@" + Workspace.HOME.resolve("lib/small-jvm.args"), MPIEXEC, "-n", "2");
    work.start(Map.of(), Workspace.join(launcher, java(log, "Sum"))).expectStatus(0);
    try (Stream<Path> files = Files.list(work.file("."))) {
      List<Path> logs = files.filter(file -> file.toString().endsWith(".log")).toList();
      assertThat(logs).hasSize(3);
      for (Path file : logs) {
        assertThat(Files.readAllLines(file))
            .anyMatch(line -> line.endsWith("full module graph: enabled"))
            .noneMatch(line -> line.endsWith("full module graph: disabled"))
            .anyMatch(line -> line.matches(".* dev.rankwire.*Lambda.* shared objects file"))
            .noneMatch(line -> line.contains("source: jrt:/dev.rankwire"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "throw,  shm,   1, threw java.lang.IllegalStateException: no luck",
    "abort,  shm,  42, abort",
    "return, tcp,   1, exited without calling MPI_Finalize",
    "crash,  tcp, 137, was killed by SIGKILL"
  })
  void theRankAtFaultIsNamedAndNotThoseThatNoticed(
      String action, String transport, int status, String cause) throws Exception {
    Launch job =
        work.mpiexec(2, Map.of("RANKWIRE_TRANSPORTS", transport), java("Misbehave", action));
    assertThat(job.expectStatus(status).remarks())
        .singleElement()
        .asString()
        .startsWith("rankwire: rank 1: ")
        .contains(cause);
  }

  @Test
  void killingTheLauncherLeavesNoFileOfTheRanks() throws Exception {
    Launch job = work.mpiexec(2, Map.of(), java("Misbehave", "wait")).awaitOutput("ready", 2);
    List<String> writableSharedFiles = new ArrayList<>();
    for (ProcessHandle process : job.processes()) {
      Files.readAllLines(Path.of("/proc/" + process.pid() + "/maps")).stream()
          .filter(line -> line.contains(" rw-s "))
          .forEach(writableSharedFiles::add);
    }
    // A mapping that no folder lists vanishes with the last process that holds it.
    assertThat(writableSharedFiles).isNotEmpty().allMatch(line -> line.endsWith("(deleted)"));
    job.signal("KILL");
    job.expectStatus(137);
  }

  @Test
  void plainJavaIsAJobOfOneRank() throws Exception {
    assertThat(work.start(Map.of(), java("Sum")).expectStatus(0).output())
        .isEqualTo("size 1 sum 0\n");
    assertThat(work.start(Map.of(), java("Misbehave", "throw")).expectStatus(1).remarks())
        .containsExactly("rankwire: rank 0: threw java.lang.IllegalStateException: no luck");
  }

  @Test
  void whatIsRunBesideARankWithoutItsSocketsIsAJobOfOneRank() throws Exception {
    Map<String, String> beside = Map.of("RANKWIRE_RANK", "1", "OMPI_COMM_WORLD_RANK", "1");
    assertThat(work.start(beside, java("Sum")).expectStatus(0).output())
        .isEqualTo("size 1 sum 0\n");
  }

  @Test
  void aLauncherThatCannotBeUsedIsNoJobOfOneRank() throws Exception {
    assertThat(work.start(Map.of("PMIX_RANK", "1"), java("Sum")).expectStatus(1).errors())
        .contains("offers no PMI_FD");
    Map<String, String> closed = Map.of("PMI_FD", "99", "PMI_RANK", "0", "PMI_SIZE", "2");
    assertThat(work.start(closed, java("Sum")).expectStatus(1).errors())
        .contains("names no open socket");
  }

  @Test
  void theInstalledCopyRunsJobsAndKeepsItsClassArchive() throws Exception {
    Path copy = Files.createDirectory(work.file("copy"));
    work.start(
            Map.of(),
            List.of(
                Workspace.HOME + "/bin/java",
                "@" + Workspace.HOME + "/lib/install.args",
                copy.toString()))
        .expectStatus(0);
    Launch job =
        work.start(
            Map.of(),
            List.of(copy + "/bin/java", "-Xshare:on", "-Xmx40g", "-cp", classes.toString(), "Sum"));
    assertThat(job.expectStatus(0).output() + job.errors()).isEqualTo("size 1 sum 0\n");
    assertThat(
            work.shell("RANKWIRE_VERBS_DEVICES=absent copy/bin/rankwire doctor")
                .expectStatus(1)
                .output())
        .contains("RDMA does not work here.");
    work.shell("copy/bin/rankwire mpiexec true").expectStatus(0);
    assertThat(work.shell("copy/bin/rankwire list").expectStatus(2).errors())
        .contains("inside a pod");
  }
}
