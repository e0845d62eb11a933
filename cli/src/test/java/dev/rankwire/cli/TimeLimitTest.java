package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.inquiry.Answer;
import dev.rankwire.agent.inquiry.InquiryClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code mpiexec --timeout}, and the launchers that stand for {@code rankwire mpiexec}. */
class TimeLimitTest {
  private static final Path LAUNCHERS = Workspace.HOME.resolve("launchers");

  @RegisterExtension final Workspace here = new Workspace();

  @Test
  void theVariableStopsAJobAndSaysWhereItsRanksWere() throws Exception {
    Launch job =
        here.mpiexec(
            2,
            Map.of("MPIEXEC_TIMEOUT", "1"),
            here.script("trap '' TERM; [ $PMI_RANK = 1 ] || init; forever"));
    assertThat(job.expectStatus(124).errors())
        .containsSubsequence(
            "time is up:", "rank 1 has not called Init", "stopped at its time limit of 1 s")
        // Which of these depends on whether the distribution was built with elfutils.
        .containsPattern("rank 0 is (outside MPI|.*, and cannot be looked into)");
  }

  @Test
  void theOptionOutranksTheVariableAndAJobMayEndInTime() throws Exception {
    Map<String, String> bad = Map.of("MPIEXEC_TIMEOUT", "soon");
    here.mpiexec(1, bad, List.of("--timeout=600", "true")).expectStatus(0);
    assertThat(here.mpiexec(1, bad, List.of("true")).expectStatus(2).errors())
        .contains("MPIEXEC_TIMEOUT needs a number of seconds, or 0 for no limit, not 'soon'");
  }

  @Test
  void theLimitCoversEveryPodOfAScriptsMpiexec() throws Exception {
    List<String> script = here.script("rankwire mpiexec --timeout 4 sleep 1000; echo status $?");
    here.write("job.yaml", RunTest.manifest("launch: Mpirun\npods: 2", "command: " + script));
    Launch job = here.rankwire("run", "-f", "job.yaml").expectStatus(0);
    assertThat(job.output()).isEqualTo("status 124\n");
    assertThat(job.errors()).containsSubsequence("time is up", "time limit of 4 s");
  }

  @Test
  void theLimitHoldsWhenThePodsAgentsFreeze() throws Exception {
    here.write("rank.sh", "trap 'kill -STOP $PPID' TERM; sleep 1000 & wait");
    List<String> script = here.script("rankwire mpiexec --timeout 4 sh rank.sh; echo status $?");
    here.write("job.yaml", RunTest.manifest("launch: Mpirun\npods: 2", "command: " + script));
    assertThat(here.rankwire("run", "-f", "job.yaml").expectStatus(0).output())
        .isEqualTo("status 124\n");
  }

  @Test
  void theQuestionAtTheLimitGoesToNoOtherJob() throws Exception {
    Launch job = here.mpiexec(1, "echo ready; forever").awaitOutput("ready", 1);
    String id = ProcessHandle.of(job.pid()).flatMap(InquiryClient::at).orElseThrow().job();

    assertThat(answersOf(id)).extracting(Answer::job).containsExactly(id);
    assertThat(answersOf("another-" + id)).isEmpty();
  }

  private List<Answer> answersOf(String job) throws Exception {
    Path home = Workspace.HOME;
    List<String> ask = List.of(home + "/bin/java", "@" + home + "/lib/inquire.args", job);
    return Answer.parseAll(here.start(Map.of(), ask).expectStatus(0).output());
  }

  @Test
  void mpirunIsRankwiresUnlessThePathHasAnother() throws Exception {
    Files.createDirectory(here.file("tools"));
    Files.createSymbolicLink(here.file("tools/readlink"), Path.of("/usr/bin/readlink"));
    Map<String, String> path = Map.of("PATH", LAUNCHERS + ":" + here.file("tools"));
    List<String> call = List.of("mpirun", "-np", "2", "/bin/sh", "-c", "echo $PMI_SIZE $PATH");
    assertThat(here.start(path, call).expectStatus(0).output().lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith("2 ") && line.endsWith("/launchers"));

    here.write("tools/mpirun", "#!/bin/sh\necho other $1").toFile().setExecutable(true);
    assertThat(here.start(path, call).expectStatus(0).output()).isEqualTo("other -np\n");
  }
}
