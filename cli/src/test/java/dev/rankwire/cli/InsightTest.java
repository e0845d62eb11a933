package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code why} and {@code --profile} on real ranks. */
class InsightTest {
  private static final String RING =
      """
      import mpi.MPI;
      void main(String[] args) {
        MPI.Init(args);
        int[] values = new int[256];
        for (int i = 0; i < 5; i++) {
          if (MPI.COMM_WORLD.getRank() == 0) {
            MPI.COMM_WORLD.send(values, 256, MPI.INT, 1, 0);
          } else {
            MPI.COMM_WORLD.recv(values, 256, MPI.INT, 0, 0);
          }
        }
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        try {
          MPI.COMM_WORLD.sSend(values, 1, MPI.INT, 99, 0);
        } catch (mpi.MPIException expected) {
          MPI.COMM_WORLD.probe(MPI.PROC_NULL, 0);
        }
        for (int i = 0; i < 20; i++) {
          MPI.COMM_WORLD.bcast(values, 128, MPI.INT, 1);
        }
        if (MPI.COMM_WORLD.getRank() == 1) {
          MPI.COMM_WORLD.isSendObject("text", 0, 0).waitFor();
        } else {
          MPI.COMM_WORLD.iRecvObject(1, 0).waitObject();
        }
        new mpi.Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, MPI.COMM_WORLD).free();
        MPI.Finalize();
      }
      """;

  @RegisterExtension final Workspace here = new Workspace();

  /** A rank may not have come to wait yet, which is no fault of the answer's. */
  private void awaitWhy(Launch job, String... expected) {
    Launch.eventually()
        .untilAsserted(
            () -> {
              Launch why = here.rankwire("why", "--pid", Long.toString(job.pid())).expectStatus(0);
              assertThat(why.output()).contains(expected);
            });
  }

  private void compile(Path source) throws Exception {
    here.rankwire("javac", "-d", ".", source.toString()).expectStatus(0);
  }

  @Test
  void whyNamesTheCycleAcrossPodsAndAStoppedJobStillHasItsProfile() throws Exception {
    compile(Workspace.PROGRAMS.resolve("Stuck.java"));
    here.write(
        "job.yaml",
        """
        apiVersion: rankwire.dev/v1
        kind: MPIJob
        metadata: {name: stuck}
        spec: {pods: 3, template: {spec: {containers: [{name: main, command: [java, Stuck]}]}}}
        """);
    Launch job = here.rankwire("run", "--profile", "-f", "job.yaml").awaitOutput("is ready", 3);

    awaitWhy(
        job,
        "ranks 0-1 are in allReduce at Stuck.java:13",
        "rank 2 is in recv from 0, tag 5, at Stuck.java:11",
        "Deadlock: rank ",
        "waits for rank 2");
    // On a cluster, why runs this in each pod.
    String inPod = "h=$(\"$RANKWIRE\" home); \"$h/bin/java\" \"@$h/lib/inquire.args\"";
    assertThat(here.shell(inPod).expectStatus(0).output()).contains("Stuck.java:11");
    job.signal("TERM");
    job.expectStatus(143);
    // A rank that notices the first one go may abort before it has reported.
    assertThat(here.file("rankwire-profile.html"))
        .content(UTF_8)
        .contains("3 ranks ran")
        .containsPattern("</i>(allReduce|recv)<td>");
  }

  @Test
  void whyNamesCallsOnObjects() throws Exception {
    compile(
        here.write(
            "Parcels.java",
            """
            import mpi.MPI;
            void main(String[] args) {
              MPI.Init(args);
              if (MPI.COMM_WORLD.getRank() == 0) MPI.COMM_WORLD.recvObject(1, 5);
              else MPI.COMM_WORLD.allReduceObject("", String::concat);
            }
            """));
    Launch job = here.rankwire("mpiexec", "-n", "2", "java", "Parcels");

    awaitWhy(
        job,
        "rank 0 is in recvObject",
        "from 1, tag 5, at Parcels.java:4",
        "rank 1 is in allReduceObject at Parcels.java:5",
        "Deadlock");
    job.signal("TERM");
    job.expectStatus(143);
  }

  @Test
  void theProfileCountsEveryCallAndByteAlsoThroughAScript() throws Exception {
    compile(here.write("Ring.java", RING));
    here.rankwire("mpiexec", "--profile", "ring.html", "java", "Ring", ":", "sh", "-c", "java Ring")
        .expectStatus(0);

    assertThat(here.file("ring.html"))
        .content(UTF_8)
        .contains(
            "</i>send<td>5<",
            "</i>recv<td>5<",
            "</i>sSend<td>2<",
            "</i>probe<td>2<",
            "</i>isSendObject<td>1<",
            "</i>waitObject<td>1<",
            "</i>Win.new<td>2<",
            "</i>Win.free<td>2<",
            "</i>Finalize<td>2<")
        .containsPattern("<title>0 to 1: 5(\\.\\d)? KiB in")
        .containsPattern("under 2 KiB<td class=wide><div[^>]*></div><td>5<td>5 KiB")
        // The last of these broadcasts go through a segment.
        .containsPattern("under 1 KiB<td class=wide><div[^>]*></div><td>20<td>10 KiB")
        .doesNotContain("getRank", "Only 1");
  }
}
