package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mpi.ApiJob.assertFails;
import static mpi.ProcessGroups.countersOfLinkTo;
import static mpi.ProcessGroups.dynamic;
import static mpi.ProcessGroups.parentOf;
import static mpi.ProcessGroups.run;
import static mpi.ProcessGroups.runBoth;
import static mpi.ProcessGroups.spawn;
import static mpi.ProcessGroups.trade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Process groups as threads. A spawn's arguments are the pods of its ranks. */
class DynamicProcessesTest {
  private final CompletableFuture<String> port = new CompletableFuture<>();

  /** Messages, and then the usual constructors. */
  private static void exercise(Intracomm all) {
    int rank = all.getRank();
    int size = all.getSize();
    trade(all, 50_000);
    Intracomm copy = all.dup();
    assertThat(Comm.compare(all, copy)).isEqualTo(MPI.CONGRUENT);
    Intracomm reversed = copy.split(0, -rank);
    assertThat(ranksIn(reversed, rank))
        .isEqualTo(IntStream.range(0, size).map(i -> size - 1 - i).toArray());
    if (rank == 0 || rank == size - 1) {
      Intracomm ends = all.createGroup(all.getGroup().incl(new int[] {size - 1, 0}), 3);
      assertThat(ranksIn(ends, rank)).containsExactly(size - 1, 0);
      ends.free();
    }
    reversed.free();
    copy.disconnect();
  }

  private static int[] ranksIn(Intracomm comm, int own) {
    int[] all = new int[comm.getSize()];
    comm.allGather(new int[] {own}, 1, MPI.INT, all, 1, MPI.INT);
    return all;
  }

  private Intercomm serve(Intracomm world) {
    if (world.getRank() == 0) {
      port.complete(dynamic(world).openPort(null));
    }
    return world.accept(world.getRank() == 0 ? port.join() : null, 0);
  }

  private static Info timeout(String seconds) {
    Info info = new Info();
    info.set("timeout", seconds);
    return info;
  }

  @ParameterizedTest
  @CsvSource({"'shm,tcp'", "tcp"})
  void parentsAndChildrenMergeAndShareMemoryByPod(String transports) {
    int[] pods = {0, 0, 1, 1, 2, 0};
    Body<Intracomm> merged =
        all -> {
          int rank = all.getRank();
          exercise(all);
          assertThat(ranksIn(all.splitType(Comm.TYPE_SHARED, 0, null), rank))
              .isEqualTo(IntStream.range(0, 6).filter(i -> pods[i] == pods[rank]).toArray());
          int other = (rank + 1) % 6;
          assertThat(countersOfLinkTo(all, other))
              .isEqualTo(
                  pods[other] == pods[rank] && transports.contains("shm")
                      ? TransportCounters.SHM
                      : TransportCounters.TCP);
        };
    run(
        ThreadJob.inPods(0, 0, 1).with("TRANSPORTS", transports),
        world -> {
          assertThat(dynamic(world).parent().isNull()).isTrue();
          int[] codes = {-1, -1, -1, -1};
          Intercomm children =
              world.getRank() == 2
                  ? world.spawn("threads", new String[] {"1", "2", "0"}, 3, null, 2, codes)
                  : world.spawn(null, null, -1, null, 2, codes);
          assertThat(codes).containsExactly(MPI.SUCCESS, MPI.SUCCESS, MPI.SUCCESS, -1);
          Intracomm all = children.merge(false);
          assertThat(all.getRank()).isEqualTo(world.getRank());
          merged.run(all);
        },
        world -> {
          Intercomm parent = parentOf(world);
          assertThat(parent.getName()).isEqualTo("MPI_COMM_PARENT");
          assertThat(Group.intersection(parent.getRemoteGroup(), world.getGroup()).getSize())
              .isZero();
          merged.run(parent.merge(true));
        });
  }

  @Test
  void windowsAndAgreementsSpanGroups() {
    Body<Intercomm> both =
        other -> {
          boolean child = other.getSize() == 2;
          assertThat(other.shrink().getRemoteSize()).isEqualTo(other.getRemoteSize());
          Intracomm all = other.merge(child);
          int rank = all.getRank();
          assertThat(all.agree(~(1 << rank))).isEqualTo(~0b111);
          for (IntWindow.Kind kind : IntWindow.Kind.values()) {
            IntWindow window = IntWindow.open(kind, 3, all);
            window.win().fence(0);
            for (int target = 0; target < 3; target++) {
              window.put(target, rank, 10 + rank);
            }
            window.win().fence(0);
            assertThat(window.contents()).containsExactly(10, 11, 12);
            window.win().free();
          }
        };
    run(
        ThreadJob.of(1),
        world -> both.run(spawn(world, "0 1")),
        world -> both.run(parentOf(world)));
  }

  @Test
  void childrenOfTwoSpawnsConnectThroughTheirParent() {
    run(
        ThreadJob.of(1),
        world -> {
          Intracomm withFirst = spawn(world, "0 1").merge(false);
          Intracomm withSecond = spawn(world, "1").merge(false);
          exercise(withSecond.createIntercomm(withFirst, 0, 1, 5).merge(false));
        },
        world -> {
          Intracomm withParent = parentOf(world).merge(true);
          Intracomm local = world.getSize() == 2 ? withParent : world;
          exercise(withParent.createIntercomm(local, 0, 0, 5).merge(false));
        });
  }

  @Test
  void disconnectedChildrenEndWhileTheirParentGoesOn() {
    for (String pod : new String[] {"0", "1"}) {
      CountDownLatch ended = new CountDownLatch(1);
      run(
          ThreadJob.of(1),
          world -> {
            Intercomm child = spawn(world, pod);
            int[] got = new int[1];
            child.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, 0);
            assertThat(got).containsExactly(7);
            child.disconnect();
            ended.await();
          },
          world -> {
            parentOf(world).send(new int[] {7}, 1, MPI.INT, 0, 0);
            parentOf(world).disconnect();
            assertThat(dynamic(world).parent().isNull()).isTrue();
            world.state().finish();
            ended.countDown();
          });
    }
  }

  @Test
  void aChildThatFinalizesStaysUntilItsParentHasDisconnected() {
    CountDownLatch finalizing = new CountDownLatch(1);
    run(
        ThreadJob.of(1),
        world -> {
          Intercomm child = spawn(world, "0");
          finalizing.await();
          byte[] got = new byte[1 << 20];
          child.recv(got, got.length, MPI.BYTE, 0, 0);
          assertThat(got[got.length - 1]).isEqualTo((byte) 9);
          child.free();
        },
        world -> {
          byte[] sent = new byte[1 << 20];
          sent[sent.length - 1] = 9;
          parentOf(world).iSend(sent, (long) sent.length, MPI.BYTE, 0, 0).free();
          finalizing.countDown();
        });
  }

  @Test
  void aRefusedSpawnFailsOnEveryRankAndLeavesThemUsable() {
    ApiJob.run(
        3,
        world -> {
          int[] codes = new int[2];
          assertThat(assertFails(MPI.ERR_SPAWN, () -> world.spawn("x", null, 2, null, 1, codes)))
              .hasMessageContaining("this job cannot spawn");
          assertThat(codes).containsOnly(MPI.ERR_SPAWN);
          assertFails(MPI.ERR_SPAWN, () -> world.spawn("x", null, 0, null, 1, null));
          assertFails(MPI.ERR_ARG, () -> world.spawn(null, null, 1, null, 1, null));
          assertFails(MPI.ERR_ARG, () -> world.spawn("x", null, -1, null, 1, null));
          assertFails(MPI.ERR_ROOT, () -> world.spawn("x", null, 1, null, 3, null));
          assertFails(
              MPI.ERR_ARG,
              () -> world.spawnMultiple(new String[] {"x", "y"}, null, new int[1], null, 0, null));
          exercise(world);
        });
  }

  @Test
  void twoJobsConnectByAPortAndUseNoSharedMemory() {
    runBoth(
        ThreadJob.of(2),
        world -> {
          Intercomm clients = serve(world);
          assertThat(countersOfLinkTo(clients, 0)).isEqualTo(TransportCounters.TCP);
          exercise(clients.merge(false));
        },
        ThreadJob.inPods(0, 1, 1),
        world -> exercise(world.connect(port.join() + "\n", 2).merge(false)));
  }

  @Test
  void partsOfOneWorldConnectByAPublishedName() {
    ApiJob.run(
        3,
        world -> {
          DynamicProcesses dynamic = dynamic(world);
          Intracomm part = world.split(world.getRank() == 0 ? 0 : 1, 0);
          String service = "naïve name=1;";
          String own = dynamic.openPort(null);
          if (world.getRank() == 0) {
            dynamic.publishName(service, null, own);
          }
          world.barrier();
          assertFails(MPI.ERR_SERVICE, () -> dynamic.publishName(service, null, own));
          assertFails(MPI.ERR_SERVICE, () -> dynamic.unpublishName(service, null, "another"));
          Intercomm other =
              world.getRank() == 0
                  ? part.accept(own, 0)
                  : part.connect(dynamic.lookupName(service, null), 0);
          assertThat(Comm.compare(other.merge(world.getRank() > 0), world))
              .isEqualTo(MPI.CONGRUENT);
          if (world.getRank() == 0) {
            dynamic.unpublishName(service, null, own);
          }
          world.barrier();
          assertFails(MPI.ERR_NAME, () -> dynamic.lookupName(service, null));
          assertFails(MPI.ERR_ARG, () -> dynamic.lookupName("x".repeat(1024), null));
        });
  }

  @Test
  void aPortRefusesAWrongSecretAndOutlastsCallersThatGaveUp() {
    CountDownLatch gaveUp = new CountDownLatch(1);
    runBoth(
        ThreadJob.of(1),
        world -> {
          port.complete(dynamic(world).openPort(null));
          gaveUp.await();
          assertThat(world.accept(port.join(), 0).getRemoteSize()).isEqualTo(2);
        },
        ThreadJob.of(2),
        world -> {
          String name = port.join();
          String secret = name.substring(name.lastIndexOf('/') + 1);
          String forged = name.replace(secret, "0".repeat(secret.length()));
          assertThat(assertFails(MPI.ERR_PORT, () -> world.connect(forged, 0)))
              .hasMessageContaining("another job");
          assertThat(assertFails(MPI.ERR_PORT, () -> world.connect(name, timeout("1"), 0)))
              .hasMessageNotContaining(secret);
          gaveUp.countDown();
          assertThat(world.connect(name, 1).getRemoteSize()).isEqualTo(1);
        });
  }

  @Test
  void aPortThatIsClosedOrMisnamedIsAnErrorOnEveryRank() {
    ApiJob.run(
        2,
        world -> {
          String own = dynamic(world).openPort(null);
          assertFails(MPI.ERR_PORT, () -> world.accept(own, timeout("0"), 0));
          assertFails(MPI.ERR_INFO_VALUE, () -> world.accept(own, timeout("soon"), 0));
          dynamic(world).closePort(own);
          assertFails(MPI.ERR_PORT, () -> dynamic(world).closePort(own));
          assertFails(MPI.ERR_PORT, () -> world.accept(own, 0));
          assertFails(MPI.ERR_PORT, () -> world.connect(own, 1));
          assertFails(MPI.ERR_PORT, () -> world.connect("harbour", 1));
          assertFails(MPI.ERR_PORT, () -> world.connect(null, 1));
        });
  }

  @ParameterizedTest
  @CsvSource({"TRANSPORTS,shm,no transport reaches", "CHECK,true,RANKWIRE_CHECK"})
  void groupsThatCannotWorkTogetherAllHearWhy(String setting, String value, String reason) {
    int errorClass = setting.equals("CHECK") ? MPI.ERR_NOT_SAME : MPI.ERR_OTHER;
    runBoth(
        ThreadJob.of(2),
        world ->
            assertThat(assertFails(errorClass, () -> serve(world))).hasMessageContaining(reason),
        ThreadJob.of(2).with(setting, value),
        world ->
            assertThat(assertFails(errorClass, () -> world.connect(port.join(), 0)))
                .hasMessageContaining(reason));
  }

  @Test
  void aReceiveFromAnotherJobFailsWhenThatJobDies() {
    runBoth(
        ThreadJob.of(1).with("CONNECT_TIMEOUT_SECONDS", "1"),
        world -> {
          Intercomm client = serve(world);
          assertThat(assertFails(MPI.ERR_PROC_FAILED, () -> client.recv(null, 0, MPI.INT, 0, 0)))
              .hasMessageContaining("rank 0 of another process group");
        },
        ThreadJob.of(1),
        world -> {
          world.connect(port.join(), 0);
          throw new ThreadJob.Vanish();
        });
  }

  @Test
  void twoProcessesJoinOverASocketThatStaysTheirs() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket listener = new ServerSocket(0, 1, loopback);
        Socket near = new Socket(loopback, listener.getLocalPort());
        Socket far = listener.accept()) {
      runBoth(
          ThreadJob.of(1),
          world -> {
            Intercomm other = dynamic(world).join(near);
            near.getOutputStream().write("no MPI here".getBytes(UTF_8));
            exercise(other.merge(false));
          },
          ThreadJob.of(1),
          world -> {
            exercise(dynamic(world).join(far).merge(false));
            assertThat(far.getInputStream().read()).isEqualTo('n');
            assertThat(assertFails(MPI.ERR_OTHER, () -> dynamic(world).join(far)))
                .hasMessageContaining("not a Rankwire rank");
          });
    }
  }
}
