package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code rankwire} command, for a user who has the role {@code edit} in one namespace. */
@ClusterTest
class CommandsTest {
  private static final String GREETER =
      """
      import mpi.MPI;
      void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        IO.println("héllo " + rank + " " + args[0]);
        MPI.Finalize();
        System.exit(rank == 3 ? 7 : 0);
      }
      """;
  private static final String END_THE_RANK =
      "kill -KILL $(grep -l RANKWIRE_RANK=1 /proc/[0-9]*/environ | cut -d/ -f3)";

  @TempDir Path folder;
  private Sandbox sandbox;
  private Editor editor;

  @BeforeEach
  void grantEdit(Sandbox own) {
    sandbox = own;
    editor = new Editor(own, Command.CHECKOUT);
  }

  private Result rankwire(String... words) {
    return editor.rankwire(words);
  }

  @Test
  void submitStreamsTheOutputAndEndsWithTheJobsStatus() throws IOException {
    Path source = Files.writeString(folder.resolve("Greeter.java"), GREETER);
    Path page = folder.resolve("page.html");
    Result submit =
        rankwire(
            "submit",
            source.toString(),
            "--name=greeter",
            "--pods=2",
            "--ranks-per-pod=2",
            "--profile=" + page,
            "$(HOME)");

    assertThat(submit.status()).as(submit.output()).isEqualTo(7);
    assertThat(submit.stdout().lines())
        .containsExactlyInAnyOrder(
            "héllo 0 $(HOME)", "héllo 1 $(HOME)", "héllo 2 $(HOME)", "héllo 3 $(HOME)");
    assertThat(submit.stderr())
        .containsSubsequence("scheduled: 2 pods", "pulled", "failed: rank 3");
    assertThat(page).content(UTF_8).contains("4 ranks ran");
    assertThat(rankwire("logs", "greeter", "--rank", "2", "--prefix").orThrow())
        .contains("[2] héllo 2 $(HOME)\n")
        .doesNotContain("héllo 3", "héllo 0");
    assertThat(rankwire("why", "greeter").orThrow())
        .contains("greeter has failed: rank 3", "status 7", "| héllo 3");
    assertThat(rankwire("status", "greeter").orThrow())
        .containsPattern("2-3 +greeter-1-\\w+ +node\\d");

    rankwire("delete", "greeter").orThrow();
    Cluster.await("the program to go with its job")
        .until(() -> !sandbox.kubectl("get", "configmaps").orThrow().contains("greeter"));
  }

  @Test
  void whyNamesADeadlockAndLogsFollowsUntilTheEnd() {
    rankwire(
            "submit",
            "cli/src/test/resources/programs/Stuck.java",
            "--name=stuck",
            "--pods=2",
            "--detach")
        .orThrow();
    CompletableFuture<Result> logs =
        CompletableFuture.supplyAsync(
            () -> rankwire("logs", "-f", "stuck"), task -> new Thread(task).start());
    sandbox.awaitPhase("stuck", "Running");
    sandbox.awaitRunningPods("stuck");
    Cluster.await("both ranks")
        .until(() -> sandbox.logs("stuck").split("is ready", -1).length == 3);

    Cluster.await("the deadlock")
        .untilAsserted(
            () ->
                assertThat(rankwire("why", "stuck").orThrow().lines())
                    .endsWith(
                        "  rank 0 is in allReduce at Stuck.java:13",
                        "  rank 1 is in recv from 0, tag 5, at Stuck.java:11",
                        "Deadlock: rank 0 waits for rank 1, which waits for rank 0."));

    // Unlike a deadline, a rank's failure leaves the pods, and so their logs, in place.
    sandbox.kubectl(
        "exec",
        sandbox.pods("stuck").getLast().getMetadata().getName(),
        "--",
        "sh",
        "-c",
        END_THE_RANK);
    assertThat(logs.join().orThrow().lines())
        .containsOnlyOnce("rank 0 is ready", "rank 1 is ready");
  }

  @Test
  void aFailedAttemptsOutputAndCauseOutliveTheRestart(Cluster cluster) {
    String script =
        "echo attempt $RANKWIRE_ATTEMPT; [ $RANKWIRE_ATTEMPT$RANKWIRE_RANK = 11 ] || exec sleep 2;"
            + " echo ROOT CAUSE; seq 60; exit 3";
    new TestJob(cluster, sandbox, "twice", script)
        .spec("pods: 2, backoffLimit: 1")
        .apply()
        .until(Phase.Succeeded);

    assertThat(rankwire("logs", "twice", "--attempt=1").orThrow())
        .contains("attempt 1", "ROOT CAUSE")
        .doesNotContain("attempt 2");
    assertThat(rankwire("logs", "twice").orThrow())
        .contains("attempt 2")
        .doesNotContain("attempt 1");
    assertThat(rankwire("logs", "twice", "--attempt=3").stderr()).contains("it has had 2 attempts");
    assertThat(rankwire("status", "twice").orThrow())
        .containsPattern("\n1 +\\w+ ago +kept +RankFailed +rank 1.*status 3");
    assertThat(rankwire("why", "twice").orThrow())
        .contains("Attempt 1 ended (RankFailed): rank 1", "rankwire logs twice --attempt 1");
  }

  @Test
  void whyExplainsAJobThatCannotBeScheduled(Cluster cluster) {
    TestJob job =
        new TestJob(cluster, sandbox, "huge", "true")
            .container("resources: {requests: {cpu: 900}}")
            .apply();
    job.untilReason("DoesNotFit");
    assertThat(rankwire("why", "huge").orThrow())
        .contains("huge is pending", "Insufficient cpu", "Waiting will not help");

    assertThat(rankwire("suspend", "huge", "--dry-run=server").orThrow())
        .endsWith("suspended (server dry run)\n");
    assertThat(job.resource().getSpec().suspend()).isFalse();
    rankwire("suspend", "huge").orThrow();
    job.until(Phase.Suspended);
    assertThat(rankwire("list").orThrow()).containsPattern("huge +Suspended");
    rankwire("resume", "huge").orThrow();
    job.until(Phase.Pending);
    rankwire("rerun", "huge", "--force").orThrow();
    job.until("a new run", status -> status.runId() != null && status.runId().startsWith("rerun-"));
  }
}
