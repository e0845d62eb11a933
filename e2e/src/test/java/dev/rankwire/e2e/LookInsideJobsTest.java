package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code top}, {@code exec} and their like, for a user who has the role {@code edit}. */
@ClusterTest
class LookInsideJobsTest {
  private static final String KUBEFLOW_JOB =
      """
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      metadata: {name: other}
      spec:
        mpiReplicaSpecs:
          Launcher:
            template:
              spec:
                securityContext: %1$s
                containers:
                  - name: launcher
                    image: rankwire/examples-openmpi:dev
                    securityContext: %2$s
                    command: [mpirun, -n, "2", sh, -c, "echo ready; exec sleep 600"]
          Worker:
            replicas: 2
            template:
              spec:
                securityContext: %1$s
                containers: [{name: worker, image: "rankwire/examples-openmpi:dev", securityContext: %2$s}]
      """
          .formatted(
              "{runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}",
              "{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}");

  @TempDir Path folder;
  private Sandbox sandbox;
  private Editor editor;

  @BeforeEach
  void grantEdit(Sandbox own) {
    sandbox = own;
    editor = new Editor(own, folder);
  }

  /** Its pods have a read-only root. */
  @Test
  void aJavaJobShowsEverything(Cluster cluster) throws IOException {
    Path source = Command.CHECKOUT.resolve("cli/src/test/resources/programs/Uneven.java");
    TestJob job =
        new TestJob(cluster, sandbox, "uneven", "")
            .java(Files.readString(source))
            .container("args: [/dev/shm/stop]")
            .spec("pods: 2")
            .apply();
    job.untilRunning(1);
    sandbox.awaitRunningPods("uneven");
    job.untilLogged("is ready", 2);

    assertThat(editor.rankwire("top", "mpijob/uneven").orThrow())
        .containsPattern("\n0 +uneven-0\\S* +\\d+% +[\\d.]+ MiB +\\d+% +[\\d.]+ KiB")
        .contains("Straggler: rank 1 (uneven-1");
    Result exec =
        editor.rankwire(
            "exec",
            "uneven",
            "--rank=1",
            "--",
            "sh",
            "-c",
            "cat; echo $RANKWIRE_RANK \"$0\"; echo e >&2; exit 7",
            "é x");
    assertThat(exec.stdout()).isEqualTo("1 é x\n");
    assertThat(exec.stderr()).isEqualTo("e\n");
    assertThat(exec.status()).isEqualTo(7);
    assertThat(editor.rankwire("threads", "uneven", "--rank=1").orThrow())
        .contains("Full thread dump", "at Uneven.main(");
    editor.rankwire("record", "uneven", "--rank=1", "--duration=1").orThrow();
    assertThat(RecordingFile.readAllEvents(folder.resolve("rank-1.jfr")))
        .anyMatch(event -> event.getEventType().getName().equals("jdk.JVMInformation"));
    editor.rankwire("profile", "uneven", "--duration=1").orThrow();
    assertThat(folder.resolve("rankwire-profile.html"))
        .content(UTF_8)
        .contains("2 ranks ran", "</i>allReduce<td>")
        .doesNotContain("Only 1");

    int port = freePort();
    CompletableFuture<Result> debug =
        editor.start("debug", "uneven", "--rank=1", "--rerun", "--port=" + port);
    byte[] handshake = "JDWP-Handshake".getBytes(UTF_8);
    try (Socket debugger =
        Cluster.await("the forwarded port")
            .ignoreExceptions()
            .until(() -> new Socket(InetAddress.getLoopbackAddress(), port), Socket::isConnected)) {
      debugger.setSoTimeout(120_000);
      debugger.getOutputStream().write(handshake);
      assertThat(debugger.getInputStream().readNBytes(handshake.length)).isEqualTo(handshake);
      assertThat(job.logs()).doesNotContain("is ready");
    }
    assertThat(debug.join().stderr()).contains("waits for a debugger at 127.0.0.1:" + port);
    job.untilLogged("is ready", 2);
  }

  @Test
  void aKubeflowJobsRanksAreFoundWhereMpirunPutThem() {
    sandbox.apply(KUBEFLOW_JOB).orThrow();
    Cluster.await("both ranks")
        .until(() -> editor.rankwire("logs", "other").stdout().contains("ready\nready"));

    assertThat(editor.rankwire("top", "mpijob/other").orThrow())
        .containsPattern("\n1 +other-worker-1 +\\d+% +[\\d.]+ [KM]iB +- +- +-\n")
        .contains("No time in MPI or traffic for ranks 0-1");
    assertThat(
            editor
                .rankwire(
                    "exec", "other", "--rank=1", "--", "sh", "-c", "echo $OMPI_COMM_WORLD_RANK")
                .orThrow())
        .isEqualTo("1\n");
    assertThat(editor.rankwire("threads", "other").stderr())
        .contains("rank 0 was started by another mpirun");
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
