package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands that look inside a job, against {@code rankwire mpiexec}. */
class LookInsideTest {
  @RegisterExtension final Workspace here = new Workspace();

  private Launch look(Launch job, String command, String... words) throws IOException {
    List<String> start = List.of(Workspace.RANKWIRE, command, "--pid=" + job.pid());
    return here.start(Map.of(), Workspace.join(start, List.of(words)));
  }

  private void compile(String program) throws Exception {
    here.rankwire("javac", "-d", ".", Workspace.PROGRAMS.resolve(program + ".java").toString())
        .expectStatus(0);
  }

  @Test
  void aJavaJobShowsEverythingAndThenEndsWell() throws Exception {
    compile("Uneven");
    Launch job =
        here.mpiexec(2, Map.of("SECRET", "hunter2"), List.of("java", "Uneven", "stop"))
            .awaitOutput("is ready", 2);

    assertThat(look(job, "top", "--interval=1").expectStatus(0).output())
        .containsPattern("\n0 +localhost +\\d+% +[\\d.]+ MiB +\\d+% +[\\d.]+ KiB +[\\d.]+ KiB\n")
        .contains("Straggler: rank 1 (localhost)");
    Launch record = look(job, "record", "--duration=1");
    assertThat(look(job, "threads", "--rank=1").expectStatus(0).output())
        .contains("Full thread dump", "at Uneven.main(Uneven.java:");
    record.expectStatus(0);
    assertThat(RecordingFile.readAllEvents(here.file("rank-0.jfr")))
        .anyMatch(event -> event.getEventType().getName().equals("jdk.JVMInformation"));
    assertThat(here.file("rank-0.jfr")).content(ISO_8859_1).doesNotContain("hunter2");
    assertThat(look(job, "record").expectStatus(2).errors()).contains("rank-0.jfr exists");
    // The second finds the probes of the first gone, and adds its own.
    for (String page : List.of("first.html", "second.html")) {
      look(job, "profile", "--duration=1", "--file=" + page).expectStatus(0);
      assertThat(here.file(page))
          .content(UTF_8)
          .contains("2 ranks ran", "</i>allReduce<td>", "Uneven.java:15", "<title>0 to 1: ");
    }

    here.write("stop", "");
    assertThat(job.expectStatus(0).errors()).isEmpty();
  }

  @Test
  void aProfileCountsTheCallsThatWereAlreadyWaiting() throws Exception {
    compile("Stuck");
    Launch job = here.mpiexec(2, Map.of(), List.of("java", "Stuck")).awaitOutput("is ready", 2);

    look(job, "profile", "--duration=1").expectStatus(0);
    assertThat(here.file("rankwire-profile.html"))
        .content(UTF_8)
        .containsPattern("measured, (9\\d|100)[.\\d]*% of it in MPI")
        .contains("recv at Stuck.java:11", "allReduce at Stuck.java:13");
    // The stalled collective queries its peer all the while, which must not look like progress.
    for (int round = 0; round < 2; round++) {
      assertThat(look(job, "why").expectStatus(0).output()).contains("Deadlock: ");
    }
  }

  @Test
  void aProfileReplacesNoFile() throws Exception {
    here.write("mine.html", "mine");
    assertThat(here.rankwire("profile", "--file=mine.html").expectStatus(2).errors())
        .contains("mine.html exists");
    assertThat(here.file("mine.html")).hasContent("mine");
  }

  @Test
  void otherRanksHaveTopAndExecAndSayWhatTheyLack() throws Exception {
    Files.createDirectory(here.file("inner"));
    Launch job = here.mpiexec(2, "cd inner; init; echo ready; forever").awaitOutput("ready", 2);

    assertThat(look(job, "top", "--interval=1").expectStatus(0).output())
        .containsPattern("\n1 +localhost +\\d+% +[\\d.]+ MiB +- +- +-\n")
        .contains("No time in MPI or traffic for ranks 0-1");
    String script =
        "echo $PMI_RANK ${PWD##*/} [$PMI_FD$PMIX_NAMESPACE] $(cat); echo oops >&2; exit 7";
    Launch exec = look(job, "exec", "--rank=1", "--", "sh", "-c", script).input("é $x");
    assertThat(exec.expectStatus(7).output()).isEqualTo("1 inner [] é $x\n");
    assertThat(exec.errors()).isEqualTo("oops\n");
    assertThat(look(job, "threads").expectStatus(1).errors())
        .contains("rank 0 uses another MPI library");
    assertThat(look(job, "exec", "--rank=2").expectStatus(1).errors()).contains("has ranks 0-1");
    assertThat(look(job, "debug", "--port=0").expectStatus(1).errors())
        .contains("RANKWIRE_DEBUG_RANK=0");
  }

  @Test
  void oneRankWaitsUntilADebuggerHasComeAndGone() throws Exception {
    compile("Uneven");
    Launch job =
        here.mpiexec(2, Map.of("RANKWIRE_DEBUG_RANK", "1"), List.of("java", "Uneven", "."))
            .awaitOutput("Listening for transport", 1);

    Launch debug = look(job, "debug", "--rank=1", "--port=0");
    Launch.eventually().until(() -> debug.errors().endsWith("\n"));
    assertThat(debug.errors()).contains("rank 1 waits for a debugger at 127.0.0.1:");
    assertThat(job.output()).doesNotContain("is ready");
    int port = Integer.parseInt(debug.errors().strip().replaceFirst(".*:", ""));
    try (Socket debugger = new Socket(InetAddress.ofLiteral("127.0.0.1"), port)) {
      byte[] handshake = "JDWP-Handshake".getBytes(UTF_8);
      debugger.getOutputStream().write(handshake);
      assertThat(debugger.getInputStream().readNBytes(handshake.length)).isEqualTo(handshake);
    }
    debug.status();
    assertThat(job.expectStatus(0).output()).contains("rank 1 is ready");
  }
}
