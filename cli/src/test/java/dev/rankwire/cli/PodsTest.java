package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.PodOutcome;
import dev.rankwire.pmi.protocol.RestartMarker;
import dev.rankwire.pmi.server.AttemptSpec;
import dev.rankwire.pmi.server.PmiServer;
import dev.rankwire.pmi.server.Successor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Agents as a cluster runs them: a process for each pod, and a server that comes and goes. */
class PodsTest {
  private static final AttemptId ATTEMPT = new AttemptId("uid", 3);
  private static final AttemptId NEXT = new AttemptId("uid", 4);
  private static final Map<String, String> IN_PLACE = Map.of(AgentContract.IN_PLACE, "true");
  private static final String LOOPBACK = "127.0.0.1";

  @RegisterExtension final Workspace work = new Workspace();
  private final Credential credential = Credential.generate();
  private final Map<AttemptId, AttemptSpec> specs =
      new ConcurrentHashMap<>(Map.of(ATTEMPT, new AttemptSpec(new JobShape(2, 2), credential)));
  private PmiServer server;

  /** Bound but not listening, so that the kernel gives the port to nobody between two servers. */
  private final Socket reservation = new Socket();

  @BeforeEach
  void start() throws IOException {
    work.write("credential", credential.text());
    reservation.setReuseAddress(true);
    reservation.bind(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), 0));
    startServer();
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
    reservation.close();
  }

  private void startServer() throws IOException {
    server =
        PmiServer.start(
            new InetSocketAddress(reservation.getLocalAddress(), reservation.getLocalPort()),
            id -> Optional.ofNullable(specs.get(id)),
            (_, _) -> {});
  }

  private Launch pod(int index, String script) throws IOException {
    return pod(index, script, Map.of());
  }

  private Launch pod(int index, String script, Map<String, String> more) throws IOException {
    Map<String, String> variables =
        new HashMap<>(
            Map.of(
                AgentContract.JOB_UID,
                ATTEMPT.jobUid(),
                AgentContract.ATTEMPT,
                "3",
                AgentContract.POD_INDEX,
                Integer.toString(index),
                AgentContract.PODS,
                "2",
                AgentContract.RANKS_PER_POD,
                "2",
                AgentContract.SERVER,
                LOOPBACK + ":" + server.port(),
                AgentContract.POD_IP,
                LOOPBACK,
                AgentContract.GRACE_SECONDS,
                "1000",
                AgentContract.CREDENTIAL_FILE,
                "credential",
                AgentContract.OUTCOME_FILE,
                "outcome" + index));
    variables.putAll(more);
    return work.start(
        variables,
        Workspace.join(AgentContract.agentCommand(Workspace.HOME.toString()), work.script(script)));
  }

  private List<Launch> readyPods(String script) throws IOException {
    List<Launch> pods = List.of(pod(0, script), pod(1, script));
    pods.forEach(pod -> pod.awaitOutput("ready", 2));
    return pods;
  }

  private PodOutcome outcome(int index) throws IOException {
    return PodOutcome.parse(Files.readString(work.file("outcome" + index))).orElseThrow();
  }

  @Test
  void aJobOutlivesTheServersReplacementDuringWireUpAndThenItsLoss() throws Exception {
    String script =
        """
        init; put early$PMI_RANK e$PMI_RANK; pmi barrier_in
        echo ready; await server-gone
        put late$PMI_RANK l$PMI_RANK; pmi barrier_in
        other=$((3 - PMI_RANK))
        echo $(get early$other) $(get late$other) $(get absent) $(env | grep -c _AGENT_)
        pmi barrier_in; pmi finalize
        """;
    Launch first = pod(0, script);
    Launch.eventually().until(() -> server.progress(ATTEMPT).connectedPods() == 1);
    assertThat(first.output()).isEmpty();
    server.close();
    startServer();
    Launch second = pod(1, script).awaitOutput("ready", 2);
    Launch.eventually().until(() -> server.progress(ATTEMPT).ranksStarted());

    server.close();
    startServer();
    Launch.eventually().until(() -> server.progress(ATTEMPT).ranksStarted());
    // An agent repeats its transports after its start, in messages of their own.
    Launch.eventually()
        .untilAsserted(
            () -> assertThat(server.progress(ATTEMPT).transports()).containsExactly("external"));

    server.close();
    work.write("server-gone", "");
    assertThat(first.expectStatus(0).output().lines())
        .contains("e3 l3 not_found 0", "e2 l2 not_found 0");
    assertThat(second.expectStatus(0).output().lines())
        .contains("e1 l1 not_found 0", "e0 l0 not_found 0");
    assertThat(outcome(1))
        .isEqualTo(new PodOutcome(null, false, false, List.of("external"), List.of(), List.of()));
  }

  @Test
  void agentsThatTheServerTellsToStopLetTheirRanksSaveAndThenSaySo() throws Exception {
    List<Launch> pods =
        readyPods("trap 'echo saving; await saved; exit 0' TERM; echo ready; await never");
    server.end(ATTEMPT);
    pods.forEach(pod -> pod.awaitOutput("saving", 2));
    assertThat(server.progress(ATTEMPT).stoppedPods()).isZero();

    work.write("saved", "");
    for (Launch pod : pods) {
      pod.expectStatus(143);
    }
    Launch.eventually()
        .until(
            () -> server.progress(ATTEMPT).hasStopped(0) && server.progress(ATTEMPT).hasStopped(1));
    assertThat(outcome(1).terminationRequested()).isTrue();
  }

  @Test
  void aGroupIsSpawnedAcrossThePodsWithNoServer() throws Exception {
    String script =
        """
        echo ready; await server-gone
        [ $PMI_RANK = 3 ] || exit 0
        spawn 2 'init; put k$PMI_RANK v$PMI_RANK; pmi barrier_in; get k$((1 - PMI_RANK)); pmi finalize'
        """;
    List<Launch> pods = readyPods(SpawnTest.SPAWN_IN_BASH + script);
    server.close();
    work.write("server-gone", "");
    assertThat(pods.get(0).expectStatus(0).output().lines()).contains("v1");
    assertThat(pods.get(1).expectStatus(0).output().lines()).contains("rc=0", "v0");
  }

  @Test
  void aLauncherWithNoSlotsReachesItsWorkerByNameWithNoServerUntilThatIsLost() throws Exception {
    String script =
        """
        echo ready; await server-gone
        cat launcher/mpi/hostfile
        ssh worker.job echo by ssh
        rankwire mpiexec sh -c 'echo rank $PMI_RANK of $PMI_SIZE in $POD' | sort
        ssh worker 'echo waiting; sleep 1000'
        """;
    Launch launcher =
        pod(
            0,
            script,
            Map.of(
                "POD",
                "launcher",
                AgentContract.MPIRUN_FOLDER,
                work.file("launcher").toString(),
                AgentContract.HOSTFILE_FORMAT,
                "Hydra",
                AgentContract.RANKS_PER_POD,
                "0"));
    Launch worker =
        pod(
            1,
            script,
            Map.of(
                "POD",
                "worker",
                AgentContract.MPIRUN_FOLDER,
                work.file("worker").toString(),
                AgentContract.HOST_NAME,
                "worker.job.team.svc"));
    launcher.awaitOutput("ready", 1);
    server.close();
    work.write("server-gone", "");
    launcher.awaitOutput("waiting", 1);
    worker.signal("KILL");

    assertThat(launcher.expectStatus(1).output().lines())
        .containsExactly(
            "ready",
            "worker.job.team.svc:2",
            "by ssh",
            "rank 0 of 2 in worker",
            "rank 1 of 2 in worker",
            "waiting");
    assertThat(outcome(0).failure().kind()).isEqualTo(Kind.POD_LOST);
  }

  @Test
  void everyPodRecordsTheSameFirstFailureWithNoServer() throws Exception {
    List<Launch> pods =
        readyPods(
            "echo ready; [ $PMI_RANK = 3 ] && await go && echo last words >&2 && exit 7; forever");
    server.close();
    work.write("go", "");
    for (Launch pod : pods) {
      assertThat(pod.expectStatus(7).remarks()).endsWith("rankwire: rank 3: exited with status 7");
    }
    assertThat(outcome(0).failure())
        .isEqualTo(outcome(1).failure())
        .isEqualTo(new Failure(Kind.EXITED, 1, 3, 7, "exited with status 7"));
    assertThat(outcome(0).firstFailure()).isFalse();
    assertThat(outcome(1).firstFailure()).isTrue();
    assertThat(outcome(1).lastOutput()).containsExactly("ready", "last words");
  }

  @Test
  void aTerminationRequestReachesEveryRankAndTheyCanStillMeet() throws Exception {
    List<Launch> pods =
        readyPods("init; trap 'pmi barrier_in; echo saved; exit 1' TERM; echo ready; forever");
    pods.get(1).signal("TERM");
    for (int index = 0; index < 2; index++) {
      pods.get(index).expectStatus(143).awaitOutput("saved", 2);
      assertThat(outcome(index).terminationRequested()).isTrue();
      assertThat(outcome(index).failure())
          .isEqualTo(new Failure(Kind.TERMINATED, 1, -1, 143, "stopped by SIGTERM"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void theLossOfAPodEndsTheOtherAsADisruption(int lost) throws Exception {
    List<Launch> pods = readyPods("trap 'echo saved; exit' TERM; echo ready; forever");
    pods.get(lost).signal("KILL");
    pods.get(lost).expectStatus(137);
    pods.get(1 - lost).expectStatus(1).awaitOutput("saved", 2);
    assertThat(outcome(1 - lost).failure())
        .extracting(Failure::kind, Failure::pod)
        .containsExactly(Kind.POD_LOST, lost);
  }

  private void awaitWaiting(int... indices) {
    Launch.eventually()
        .until(() -> IntStream.of(indices).allMatch(server.progress(ATTEMPT)::awaitsRestart));
  }

  @Test
  void aRestartInPlaceLeavesNoProcessKeyOrSocketOfTheOldAttempt() throws Exception {
    String script =
        """
        init
        if [ $RANKWIRE_ATTEMPT = 3 ]; then
          setsid sleep 1000 &
          put old$PMI_RANK x; pmi barrier_in; echo ready; await fail
          [ $PMI_RANK != 3 ] || { printf 'last words'; exit 7; }
          forever
        fi
        pmi barrier_in; echo again $RANKWIRE_ATTEMPT $(get old0) $(env | grep -c _AGENT_)
        await end; pmi finalize
        """;
    List<Launch> pods = List.of(pod(0, script, IN_PLACE), pod(1, script, IN_PLACE));
    pods.forEach(pod -> pod.awaitOutput("ready", 2));
    List<ProcessHandle> old = new ArrayList<>();
    List<String> oldSockets = new ArrayList<>();
    for (Launch pod : pods) {
      pod.processes().stream().filter(process -> process.pid() != pod.pid()).forEach(old::add);
      oldSockets.addAll(socketsOf(pod));
    }
    work.write("fail", "");
    awaitWaiting(0, 1);
    assertThat(old).hasSizeGreaterThanOrEqualTo(8).noneMatch(ProcessHandle::isAlive);

    // What the agents know outlasts the server.
    server.close();
    startServer();
    awaitWaiting(0, 1);
    assertThat(server.progress(ATTEMPT).outcome().lastOutput()).contains("last words");
    specs.put(NEXT, specs.get(ATTEMPT));
    server.follow(ATTEMPT, new Successor(4, 2, _ -> true));

    for (Launch pod : pods) {
      pod.awaitOutput("again", 2);
      assertThat(pod.output().lines()).contains("again 4 not_found 0");
      assertThat(pod.remarks()).endsWith(RestartMarker.lineOf(4));
      assertThat(socketsOf(pod)).doesNotContainAnyElementsOf(oldSockets);
    }
    assertThat(pods.get(1).output().lines()).contains("last words");
    assertThat(work.file("outcome1")).isEmptyFile();
    work.write("end", "");
    pods.get(0).expectStatus(0);
    pods.get(1).expectStatus(0);
  }

  @Test
  void aPodThatIsToldToStopExitsAndTheOtherGoesOnAtANewSize() throws Exception {
    String script = "echo size $RANKWIRE_SIZE; [ $RANKWIRE_SIZE = 2 ] || forever";
    Launch kept = pod(0, script, IN_PLACE);
    pod(1, script, IN_PLACE).awaitOutput("size 4", 2).signal("TERM");
    awaitWaiting(0);
    Launch.eventually().until(() -> server.progress(ATTEMPT).hasStopped(1));
    assertThat(server.progress(ATTEMPT).awaitsRestart(1)).isFalse();

    specs.put(NEXT, new AttemptSpec(new JobShape(1, 2), credential));
    server.follow(ATTEMPT, new Successor(4, 1, index -> index == 0));
    kept.awaitOutput("size 2", 2).expectStatus(0);
  }

  @Test
  void anAgentThatWaitsInVainExitsWithTheFailure() throws Exception {
    List<Launch> pods = List.of(pod(0, "exit 7", IN_PLACE), pod(1, "exit 7", IN_PLACE));
    awaitWaiting(0, 1);
    server.follow(ATTEMPT, Successor.NONE);
    for (int index = 0; index < 2; index++) {
      pods.get(index).expectStatus(7);
      assertThat(outcome(index).exitStatus()).isEqualTo(7);
      assertThat(outcome(index).attempt()).isEqualTo(ATTEMPT.attempt());
    }
  }

  @Test
  void badBytesAtPodZerosDoorCloseThatConnectionOnly() throws Exception {
    Launch first = pod(0, "true");
    Launch.eventually().until(() -> server.progress(ATTEMPT).connectedPods() == 1);
    byte[] strangersHello = LinkCodec.encode(Handshake.hello(new AttemptId("uid", 2), 1));
    for (byte[] body : List.of(new byte[0], new byte[] {99}, strangersHello)) {
      try (Socket socket = new Socket(InetAddress.ofLiteral(LOOPBACK), listeningPortOf(first))) {
        int length = body.length == 0 ? Integer.MAX_VALUE : body.length;
        socket
            .getOutputStream()
            .write(ByteBuffer.allocate(4 + body.length).putInt(length).put(body).array());
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    }
    pod(1, "true").expectStatus(0);
    first.expectStatus(0);
  }

  @Test
  void anAgentWithNoCredentialSaysSoInItsOutcome() throws Exception {
    Files.delete(work.file("credential"));
    pod(1, "true").expectStatus(1);
    assertThat(outcome(1).failure().cause()).contains("cannot read the credential");
  }

  private static List<String> socketsOf(Launch agent) throws IOException {
    Path process = Path.of("/proc/" + agent.pid());
    List<String> open = new ArrayList<>();
    for (var descriptor : process.resolve("fd").toFile().listFiles()) {
      try {
        open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // The sockets that matter stay open.
      }
    }
    return open.stream().filter(target -> target.startsWith("socket:")).toList();
  }

  /** Matches the process's own sockets, by inode, against the kernel's table of listeners. */
  private static int listeningPortOf(Launch agent) throws IOException {
    Path process = Path.of("/proc/" + agent.pid());
    List<String> open = socketsOf(agent);
    List<String> rows = new ArrayList<>(Files.readAllLines(process.resolve("net/tcp")));
    if (Files.exists(process.resolve("net/tcp6"))) {
      rows.addAll(Files.readAllLines(process.resolve("net/tcp6")));
    }
    return rows.stream()
        .map(row -> row.strip().split("[ :]+"))
        .filter(fields -> fields[5].equals("0A") && open.contains("socket:[" + fields[13] + "]"))
        .map(fields -> Integer.parseInt(fields[2], 16))
        .findFirst()
        .orElseThrow();
  }
}
