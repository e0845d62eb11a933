package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.MpjPrograms;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Programs written for MPJ Express, as their users compile and start them. */
class MpjTest {
  /** The public methods of the programs that {@code Habits} runs. */
  private static final int CHECKS = 25;

  private static final String WAITER =
      """
      import java.io.*;
      import mpi.*;
      public class Waiter {
        public static void main(String[] args) throws Exception {
          String[] own = MPI.Init(args);
          int rank = MPI.COMM_WORLD.Rank();
          System.out.println(args.length + " words, " + new File(own[0]));
          if (own[0].equals("abort")) MPI.COMM_WORLD.Abort(7);
          if (own[0].equals("stuck")) MPI.COMM_WORLD.Recv(new int[1], 0, 1, MPI.INT, 1 - rank, 5);
          Thread.sleep(300 * rank);
          MPI.COMM_WORLD.Barrier();
          // It leaves out Finalize, as MPJ Express allows.
        }
      }
      """;

  @RegisterExtension final Workspace here = new Workspace();

  private void compileWaiter() throws Exception {
    compile(here.write("Waiter.java", WAITER));
  }

  /** As a build does that has the jar on its class path. This starts no JVM. */
  private static void compile(Path source) {
    String api = Workspace.HOME.resolve("lib/mpj.jar").toString();
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", "-cp", api, source.toString()))
        .isZero();
  }

  @Test
  void everyHabitHoldsOnSharedMemoryAndTcp() throws Exception {
    here.shell("$RANKWIRE javac --mpj -d . " + Workspace.PROGRAMS + "/mpj/*.java").expectStatus(0);
    for (String transport : new String[] {"shm", "tcp"}) {
      Launch job =
          here.shell(
                  "RANKWIRE_UNEXPECTED_LIMIT=512KiB RANKWIRE_TRANSPORTS=%s $RANKWIRE mpjrun -np 4 Habits first 'two words'"
                      .formatted(transport))
              .expectStatus(0);

      assertThat(job.output().lines()).as(transport).hasSize(CHECKS);
      assertThat(job.errors()).isEmpty();
    }
  }

  @Test
  void aScriptRunsAJarThatHasAnotherPackageMpiInIt() throws Exception {
    compileWaiter();
    here.write("MPI.java", "package mpi; public class MPI {}");
    Launch job =
        here.shell(
                """
                set -e
                export MPJ_HOME=$($RANKWIRE home)
                $RANKWIRE javac --mpj -source 1.8 -target 1.8 -cp absent -d . MPI.java
                $MPJ_HOME/bin/jar cfe app.jar Waiter Waiter.class mpi
                mkdir elsewhere; rm Waiter.class
                $MPJ_HOME/bin/mpjrun.sh -np 1 -dev hybdev -wdir elsewhere -jar app.jar abort
                """)
            .expectStatus(7);

    assertThat(job.output()).isEqualTo("9 words, abort\n");
  }

  @Test
  void whyAndTheProfileNameTheProgramsCallsAndLines() throws Exception {
    compileWaiter();
    Launch job = here.rankwire("mpjrun", "-np", "2", "--profile=page.html", "Waiter", "stuck");
    job.awaitOutput("stuck", 2);
    Launch.eventually()
        .untilAsserted(
            () ->
                assertThat(here.rankwire("why", "--pid", "" + job.pid()).expectStatus(0).output())
                    .contains("ranks 0-1 are in Recv at Waiter.java:9", "Deadlock"));
    job.signal("TERM");
    job.expectStatus(143);
    assertThat(here.file("page.html")).content(UTF_8).contains("</i>Recv<td>2<");

    here.rankwire("mpjrun", "-np", "2", "--profile=late.html", "Waiter", "late").expectStatus(0);
    assertThat(here.file("late.html")).content(UTF_8).contains("Barrier at Waiter.java:11");
  }

  @Test
  void plainJavaSaysWhatToDo() throws Exception {
    compileWaiter();
    compile(
        here.write(
            "Early.java",
            "class Early { static Object type = mpi.MPI.OBJECT; public static void main(String[] a) {} }"));
    String advice = "rankwire: rank 0: " + MpjPrograms.ADVICE;

    assertThat(here.rankwire("mpiexec", "java", "Waiter").expectStatus(1).errors().lines())
        .containsExactly(advice);
    assertThat(here.rankwire("mpiexec", "java", "Early").expectStatus(1).remarks())
        .containsExactly(advice);
    assertThat(here.rankwire("mpjrun", "-np", "1", "Absent").expectStatus(2).errors())
        .contains("there is no class Absent");
  }

  @Test
  void submitCompilesItAndStartsItThroughTheBridge() throws Exception {
    here.write("Waiter.java", WAITER);

    assertThat(here.rankwire("submit", "Waiter.java", "--dry-run").expectStatus(2).errors())
        .contains("add --mpj");
    assertThat(
            here.rankwire("submit", "--mpj", "Waiter.java", "--dry-run", "-o", "yaml")
                .expectStatus(0)
                .output())
        .containsSubsequence("-cp", MpjPrograms.MAIN, "Waiter");
  }
}
