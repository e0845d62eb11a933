package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files in and results out, for a user who has the role {@code edit}. */
@ClusterTest
class FilesTest {
  private static final int MIB = 1 << 20;
  private static final String LIBRARY =
      """
      public class Tables {
        public static long sum() throws java.io.IOException {
          long sum = 0;
          for (byte value : Tables.class.getResourceAsStream("tables.bin").readAllBytes()) {
            sum += value;
          }
          return sum;
        }
      }
      """;

  /** The first attempt leaves a result that must not come home, and waits to be restarted. */
  private static final String PROGRAM =
      """
      import mpi.MPI;
      void main(String[] args) throws Exception {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        byte[] input = Files.readAllBytes(Path.of(args[0]));
        Path out = Files.createDirectory(Path.of("out"));
        if (System.getenv("RANKWIRE_ATTEMPT").equals("1")) {
          Files.writeString(out.resolve("stale"), "");
          IO.println("ready");
          Thread.sleep(Long.MAX_VALUE);
        }
        int half = input.length / 2;
        Files.write(out.resolve("Hälfte " + rank), Arrays.copyOfRange(input, rank * half, (rank + 1) * half));
        Files.writeString(out.resolve("sum"), "" + Tables.sum());
        MPI.Finalize();
      }
      """;

  private static final String CLAIM =
      """
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: results}
      spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
      """;

  @TempDir Path folder;
  private Sandbox sandbox;
  private Editor editor;

  @BeforeEach
  void grantEdit(Sandbox own) {
    sandbox = own;
    editor = new Editor(own, folder);
  }

  @Test
  void oneCommandShipsAndFetchesAcrossBrokenConnectionsAndTheLossOfEveryPod(Cluster cluster)
      throws IOException {
    byte[] tables = writeRandom("tables.bin", 20 * MIB);
    byte[] input = writeRandom("größe $(HOME).bin", 30 * MIB);
    write("Tables.java", LIBRARY);
    write("Halves.java", PROGRAM);
    String bin = Command.CHECKOUT.resolve("cli/target/distribution/bin").toString();
    Command.of(
            "sh", "-c", "$0/javac Tables.java && $0/jar c0f lib.jar Tables.class tables.bin", bin)
        .in(folder)
        .run()
        .orThrow();

    Result submit;
    try (CuttingProxy proxy = new CuttingProxy(cluster, 12 * MIB)) {
      CompletableFuture<Result> running =
          editor.start(
              "submit",
              "--kubeconfig=" + proxy.kubeconfigIn(folder),
              "Halves.java",
              "--name=halves",
              "--pods=2",
              "--class-path=lib.jar",
              "--file=größe $(HOME).bin",
              "--fetch=out:my results",
              "größe $(HOME).bin");
      Cluster.await("both ranks of the first attempt")
          .ignoreExceptions()
          .until(() -> running.isDone() || sandbox.logs("halves").split("ready", -1).length == 3);
      long sentBefore = proxy.sent();
      sandbox.kubectl("delete", "pods", "--all", "--wait=false").orThrow();
      submit = running.join();

      assertThat(submit.status()).as(submit.output()).isZero();
      assertThat(proxy.sent() - sentBefore).as("bytes sent for the restart").isLessThan(MIB);
    }
    assertThat(submit.stderr())
        .containsSubsequence(
            "keep this command running",
            "shipping goes on from",
            "shipped 3 files (50.0 MiB)",
            "fetched 3 files (30.0 MiB)",
            "succeeded");
    Path results = folder.resolve("my results");
    assertThat(namesIn(results)).containsExactly("Hälfte 0", "Hälfte 1", "sum");
    assertThat(
            Arrays.mismatch(
                Files.readAllBytes(results.resolve("Hälfte 0")), Arrays.copyOf(input, 15 * MIB)))
        .isEqualTo(-1);
    assertThat(
            Arrays.mismatch(
                Files.readAllBytes(results.resolve("Hälfte 1")),
                Arrays.copyOfRange(input, 15 * MIB, 30 * MIB)))
        .isEqualTo(-1);
    long sum = 0;
    for (byte value : tables) {
      sum += value;
    }
    assertThat(results.resolve("sum")).hasContent(Long.toString(sum));

    editor.rankwire("delete", "mpijob/halves").orThrow();
    Cluster.await("the files to go with their job")
        .until(
            () -> sandbox.kubectl("get", "pods,secrets,services,replicasets").orThrow().isEmpty());
  }

  @Test
  void aFailedScriptsResultsComeHomeAndReplaceNothing() throws IOException {
    Files.createDirectories(folder.resolve("in/deep"));
    write("in/deep/word", "tide");
    Files.createDirectory(folder.resolve("home"));
    write("home/word", "mine");
    write(
        "fail.sh",
        """
        mkdir out; cp in/deep/word out; ln -s /etc out/link; echo $RANKWIRE_RANK >out/rank.txt
        [ $RANKWIRE_RANK = 0 ] || { sleep 2; exit 5; }
        """);

    Result submit =
        editor.rankwire("submit", "fail.sh", "--pods=2", "--file=in", "--fetch=out:home");

    assertThat(submit.status()).as(submit.output()).isEqualTo(5);
    assertThat(namesIn(folder.resolve("home")))
        .containsExactly("rank.pod-0.txt", "rank.pod-1.txt", "word", "word.1");
    assertThat(folder.resolve("home/word")).hasContent("mine");
    assertThat(folder.resolve("home/word.1")).hasContent("tide");
    assertThat(folder.resolve("home/rank.pod-1.txt")).hasContent("1");
    assertThat(submit.stderr())
        .contains("home/word was there already", "/work/out/link: it is a symbolic link");
  }

  @Test
  void withAVolumeTheCommandNeedNotStayAndEachRanksOutputIsKept() throws IOException {
    sandbox.apply(CLAIM).orThrow();
    write("greet.sh", "echo hello from $RANKWIRE_RANK");

    Result submit =
        editor.rankwire(
            "submit",
            "greet.sh",
            "--name=greet",
            "--ranks-per-pod=2",
            "--volume=results:/data",
            "--output-folder=/data/logs",
            "--fetch=/data/logs:logs",
            "--detach");
    assertThat(submit.stderr()).contains("rankwire fetch greet /data/logs:logs");
    editor.rankwire("fetch", "mpijob/greet", "/data/logs:logs").orThrow();

    assertThat(folder.resolve("logs/greet/attempt-1/rank-1.log")).hasContent("hello from 1");
    assertThat(editor.rankwire("list", "-o", "name").orThrow())
        .isEqualTo("mpijob.rankwire.dev/greet\n");
  }

  @Test
  void aQuotaThatRefusesTheStoreIsNamedAndNothingIsLeft() throws IOException {
    sandbox.limit("none", "pods=0");
    writeRandom("input", 2 * MIB);
    write("idle.sh", "true");

    Result submit = editor.rankwire("submit", "idle.sh", "--file=input");

    assertThat(submit.status()).isEqualTo(1);
    assertThat(submit.stderr()).contains("exceeded quota: none", "Nothing was submitted");
    Cluster.await("all to be gone")
        .until(
            () -> sandbox.kubectl("get", "rwjob,secrets,services,replicasets").orThrow().isEmpty());
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private byte[] writeRandom(String name, int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    Files.write(folder.resolve(name), bytes);
    return bytes;
  }

  private static List<String> namesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
