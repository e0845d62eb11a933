package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A C program lives and dies as under MPICH, although a JVM is in its process: see guest.c. */
@Tag("peers")
class EmbeddedJvmTest {
  /** The JVM stops its threads each millisecond, by a fault, and the image has Java options. */
  private static final String SETTING =
      """
      ulimit -c 0
      export LC_ALL=C.UTF-8 OMP_PROC_BIND=true JAVA_TOOL_OPTIONS=-XX:+NoSuchOption
      export RANKWIRE_JVM_OPTIONS='-XX:+SafepointALot -XX:GuaranteedSafepointInterval=1'
      """;

  @TempDir static Path built;
  @RegisterExtension final Workspace work = new Workspace();

  @BeforeAll
  static void compile() throws Exception {
    Peers.install("mpich");
    Peers.compile("mpich", "guest.c", built + "/guest", "-fopenmp", "-lm");
  }

  private Launch run(String stackKib, int ranks, String what) throws IOException {
    return work.shell(
        "%sulimit -s %s; exec $RANKWIRE mpiexec --library rankwire -n %d %s/guest %s"
            .formatted(SETTING, stackKib, ranks, built, what));
  }

  @ParameterizedTest
  @ValueSource(strings = {"unlimited", "70000"})
  void signalsChildrenStacksThreadsAndTheLocaleStayThePrograms(String stackKib) throws Exception {
    Launch job = run(stackKib, 2, "lives").expectStatus(0);
    assertThat(job.output()).isEqualTo("lived\nlived\n");
    assertThat(job.errors()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"finalizes-at-exit", "ends-with-its-last-thread"})
  void itMayFinalizeAfterMain(String what) throws Exception {
    assertThat(run("8192", 2, what).expectStatus(0).output()).isEqualTo("finalized\nfinalized\n");
  }

  /** What it has printed is never in a buffer, and the JVM writes no report of its own. */
  @ParameterizedTest
  @CsvSource({
    "segfaults,139,started,SIGSEGV",
    "overruns-a-buffer,139,started,an MPI call cannot reach the address 0x",
    "traps,136,kept,SIGFPE",
    "breaks-a-pipe,141,started,SIGPIPE",
    "aborts-at-a-fault,59,rank 0 caught 11,59",
    "aborts-inside-a-call,59,rank 0 caught 14,59",
    "exits,7,started,status 7",
    "returns,1,started,Finalize"
  })
  void itEndsAsUnderMpich(String what, int status, String lastLine, String remark)
      throws Exception {
    Launch job = run("8192", 1, what).expectStatus(status);
    assertThat(job.output()).endsWith(lastLine + "\n");
    assertThat(job.errors()).contains(remark);
    assertThat(work.file("")).isDirectoryNotContaining("glob:**hs_err*");
  }
}
