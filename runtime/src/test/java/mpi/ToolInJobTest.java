package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tool interface on ranks that communicate. */
class ToolInJobTest {
  private static Tool toolOf(Comm comm) {
    return new Tool(comm.state().rank().registry());
  }

  private static ThreadJob pairOver(String transport) {
    return transport.equals("shm") ? ThreadJob.of(2) : ThreadJob.spread(2);
  }

  private static PerformanceHandle started(PerformanceHandle handle) {
    handle.start();
    return handle;
  }

  private static ControlHandle algorithmsOf(Comm comm) {
    return toolOf(comm).getControlVariable("comm_collective_algorithms").allocHandle(comm);
  }

  private static String lastAlgorithmOf(Comm comm) {
    PerformanceHandle last = toolOf(comm).createSession().allocHandle("comm_last_algorithm", comm);
    return last.getVariable().getEnumeration().getItem(last.read());
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void messagesAreCountedByTransportAndProtocol(String transport) {
    ApiJob.run(
        pairOver(transport),
        MPI.THREAD_SINGLE,
        world -> {
          Tool tool = toolOf(world);
          PerformanceSession session = tool.createSession();
          List<PerformanceHandle> handles =
              tool.getCategory(transport).getPerformanceVariables().stream()
                  .limit(6)
                  .map(session::allocHandle)
                  .toList();
          PerformanceHandle all = session.allocHandle("eager_bytes");
          PerformanceHandle waited = session.allocHandle("wait_nanos");
          session.startAll();
          byte[] bytes = new byte[1000];
          if (world.getRank() == 0) {
            world.send(bytes, 1000, MPI.BYTE, 1, 0);
            tool.getControlVariable("eager_limit").allocHandle().write(99);
            world.send(bytes, 99, MPI.BYTE, 1, 0);
            world.send(bytes, 100, MPI.BYTE, 1, 0);
            world.sendRecv(bytes, 5, MPI.BYTE, 0, 0, new byte[5], 5, MPI.BYTE, 0, 0);
          } else {
            for (int i = 0; i < 3; i++) {
              world.recv(bytes, 1000, MPI.BYTE, 0, 0);
            }
          }
          world.state().finish();
          boolean sender = all.read() > 0;
          assertThat(handles)
              .map(PerformanceHandle::read)
              .isEqualTo(
                  sender
                      ? List.of(2L, 1099L, 1L, 100L, 0L, 0L)
                      : List.of(0L, 0L, 0L, 0L, 3L, 1199L));
          assertThat(all.read()).isEqualTo(sender ? 1104 : 0);
          assertThat(waited.read()).isPositive();
        });
  }

  @Test
  void queuesHaveADepthAndEachSessionItsOwnPeak() {
    ApiJob.run(
        1,
        world -> {
          Intracomm other = world.dup();
          PerformanceSession session = toolOf(world).createSession();
          PerformanceHandle early = started(session.allocHandle("unexpected_queue_peak"));
          PerformanceHandle late = session.allocHandle("unexpected_queue_peak");
          PerformanceHandle sends = started(session.allocHandle("comm_sends", other));
          PerformanceHandle bytes = started(session.allocHandle("comm_sent_bytes", other));
          int[] one = {0};
          for (int tag = 0; tag < 5; tag++) {
            Comm comm = tag < 2 ? other : world;
            comm.send(one, 1, MPI.INT, 0, tag);
            comm.probe(0, tag);
          }
          Request posted = other.iRecv(new int[1], 1, MPI.INT, 0, 9);
          assertThat(session.allocHandle("unexpected_queue").read()).isEqualTo(5);
          assertThat(session.allocHandle("comm_unexpected_queue", other).read()).isEqualTo(2);
          assertThat(session.allocHandle("posted_queue").read()).isEqualTo(1);
          assertThat(session.allocHandle("comm_posted_queue", other).read()).isEqualTo(1);
          assertThat(session.allocHandle("comm_posted_queue", world).read()).isZero();
          for (int tag = 2; tag < 5; tag++) {
            world.recv(one, 1, MPI.INT, 0, tag);
          }
          late.start();
          world.send(one, 1, MPI.INT, 0, 0);
          world.probe(0, 0);
          world.recv(one, 1, MPI.INT, 0, 0);
          assertThat(late.readReset()).isEqualTo(3);
          assertThat(late.read()).isEqualTo(2);
          assertThat(early.read()).isEqualTo(5);
          posted.cancel();
          posted.waitFor();
          other.free();
          assertThat(sends.read()).isEqualTo(2);
          assertThat(bytes.read()).isEqualTo(8);
        });
  }

  @Test
  void eachWindowCountsItsOwnAccessesByPath() {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1),
        MPI.THREAD_SINGLE,
        world -> {
          IntWindow used = IntWindow.open(IntWindow.Kind.ALLOCATED, 8, world);
          IntWindow idle = IntWindow.open(IntWindow.Kind.ALLOCATED, 8, world);
          Tool tool = toolOf(world);
          PerformanceSession session = tool.createSession();
          List<PerformanceHandle> handles =
              tool.getCategory("window").getPerformanceVariables().stream()
                  .map(variable -> session.allocHandle(variable, used.win()))
                  .toList();
          PerformanceHandle other = session.allocHandle("window_direct_bytes", idle.win());
          session.startAll();
          boolean origin = world.getRank() == 0;
          used.win().fence(0);
          if (origin) {
            used.put(1, 0, 7, 8, 9);
            used.put(2, 0, 7);
            used.get(2, 1, 4);
          }
          used.win().fence(0);
          used.win().free();
          idle.win().free();
          assertThat(handles)
              .map(PerformanceHandle::read)
              .isEqualTo(origin ? List.of(1L, 12L, 0L, 0L, 2L, 20L) : Collections.nCopies(6, 0L));
          assertThat(other.read()).isZero();
          assertFails(Tool.ERR_INVALID, () -> session.allocHandle("window_rdma_bytes", used.win()));
        });
  }

  @Test
  void everyVariableOfACommunicatorCanBeBound() {
    ApiJob.run(
        1,
        world -> {
          Tool tool = toolOf(world);
          assertThat(tool.getCategory("communicator").getPerformanceVariables())
              .isNotEmpty()
              .map(variable -> tool.createSession().allocHandle(variable, world).read())
              .containsOnly(0L);
        });
  }

  @Test
  void sendsThatFindNoRoomAreQueued() {
    ApiJob.run(
        ThreadJob.of(2),
        MPI.THREAD_SINGLE,
        world -> {
          PerformanceHandle queued = toolOf(world).createSession().allocHandle("send_queue");
          byte[] bytes = new byte[16_000];
          int[] count = {0};
          List<Request> requests = new ArrayList<>();
          // Rank 1 waits in the launcher's fence, where it takes nothing from its inbox.
          for (; world.getRank() == 0 && queued.read() < 3; count[0]++) {
            requests.add(world.iSend(bytes, bytes.length, MPI.BYTE, 1, 0));
          }
          world.state().rank().bootstrap().fence();
          world.bcast(count, 1, MPI.INT, 0);
          for (int i = 0; world.getRank() == 1 && i < count[0]; i++) {
            world.recv(bytes, bytes.length, MPI.BYTE, 0, 0);
          }
          Request.waitAll(requests.toArray(Request[]::new));
          assertThat(count[0]).isGreaterThan(3);
          assertThat(queued.read()).isZero();
        });
  }

  /** The ranks change their limits at odds, while messages are queued, announced and moving. */
  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void theEagerLimitMayChangeWithMessagesInFlight(String transport) {
    long[] limits = {0, 1, 100, 5000, 16_384, 1 << 30};
    int[] lengths = {0, 1, 25, 26, 1250, 4096, 4097, 32_768, 32_769, 70_000};
    ApiJob.run(
        pairOver(transport).with("UNEXPECTED_LIMIT", "512KiB"),
        MPI.THREAD_SINGLE,
        world -> {
          Tool tool = toolOf(world);
          ControlHandle limit = tool.getControlVariable("eager_limit").allocHandle();
          PerformanceHandle held = tool.createSession().allocHandle("unexpected_bytes");
          Random own = new Random(world.getRank());
          int peer = 1 - world.getRank();
          int messages = 120;
          Request[] sends = new Request[messages];
          for (int i = 0; i < messages; i++) {
            int[] values = new int[lengths[i % lengths.length]];
            Arrays.fill(values, i);
            Object buffer = i % 3 == 0 ? values : MPI.newIntBuffer(values.length).put(values);
            sends[i] = world.iSend(buffer, values.length, MPI.INT, peer, 0);
            limit.write(limits[own.nextInt(limits.length)]);
          }
          world.barrier();
          assertThat(held.read()).isLessThanOrEqualTo(256 * 1024);
          IntBuffer room = MPI.newIntBuffer(70_000);
          for (int i = 0; i < messages; i++) {
            Request receive = world.iRecv(room, room.capacity(), MPI.INT, peer, 0);
            limit.write(limits[own.nextInt(limits.length)]);
            int[] got = new int[receive.waitStatus().getCount(MPI.INT)];
            room.get(0, got);
            int[] expected = new int[lengths[i % lengths.length]];
            Arrays.fill(expected, i);
            assertThat(Arrays.equals(got, expected)).as("message %d", i).isTrue();
          }
          Request.waitAll(sends);
        });
  }

  @Test
  void newAlgorithmsApplyToLaterCollectivesOnly() {
    ApiJob.run(
        3,
        world -> {
          Intracomm comm = world.dup();
          PerformanceSession session = toolOf(world).createSession();
          PerformanceHandle rings = started(session.allocHandle("collectives_by_ring"));
          int[] mine = {1, 2, 3, 4, 5, 6};
          int[][] sums = new int[4][6];
          comm.allReduce(mine, sums[0], 6, MPI.INT, MPI.SUM);
          assertThat(lastAlgorithmOf(comm)).isEqualTo("recursive-doubling");
          Prequest persistent = comm.allReduceInit(mine, sums[1], 6, MPI.INT, MPI.SUM);
          Request outstanding = comm.iAllReduce(mine, sums[2], 6, MPI.INT, MPI.SUM);
          // Only rank 0 then has a kept plan of the old algorithm.
          if (comm.getRank() == 0) {
            outstanding.waitFor();
          }

          algorithmsOf(comm).write(comm.getRank() == 0 ? " Allreduce:RING" : "allreduce:ring");
          PerformanceHandle count = started(session.allocHandle("comm_collectives", comm));
          assertThat(algorithmsOf(comm).readString()).isEqualTo("allreduce:ring");
          assertThat(algorithmsOf(world).readString()).isEmpty();
          rings.reset();
          comm.allReduce(mine, sums[3], 6, MPI.INT, MPI.SUM);
          assertThat(lastAlgorithmOf(comm)).isEqualTo("ring");
          persistent.start();
          persistent.waitFor();
          outstanding.waitFor();
          assertThat(lastAlgorithmOf(comm)).isEqualTo("recursive-doubling");
          assertThat(rings.read()).isEqualTo(1);
          assertThat(count.read()).isEqualTo(2);
          for (int[] sum : sums) {
            assertThat(sum).containsExactly(3, 6, 9, 12, 15, 18);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void algorithmsChangeOnEveryRankOrOnNone(boolean inter) {
    ApiJob.run(
        4,
        world -> {
          Comm comm = inter ? CommunicatorTest.halves(world) : world;
          comm.setErrhandler(MPI.ERRORS_ARE_FATAL);
          ControlHandle algorithms = algorithmsOf(comm);
          boolean odd = world.getRank() == 3;
          algorithms.write("barrier:dissemination");
          assertFails(MPI.ERR_NOT_SAME, () -> algorithms.write(odd ? "" : "allreduce:ring"));
          assertFails(
              odd ? Tool.ERR_INVALID : MPI.ERR_NOT_SAME,
              () -> algorithms.write(odd ? "allreduce:rnig" : "allreduce:ring"));
          assertThat(algorithms.readString()).isEqualTo("barrier:dissemination");
          comm.barrier();
        });
  }

  @Test
  void errorsReachNoHandler() {
    ApiJob.run(
        1,
        world -> {
          Intracomm freed = world.dup();
          ControlHandle algorithms = algorithmsOf(freed);
          freed.free();
          List<MPIException> handled = new ArrayList<>();
          world.setErrhandler(Errhandler.create((_, error) -> handled.add(error)));
          Tool tool = toolOf(world);
          PerformanceSession session = tool.createSession();
          assertFails(Tool.ERR_INVALID, algorithms::readString);
          assertFails(Tool.ERR_INVALID, () -> session.allocHandle("comm_sends", freed));
          assertFails(Tool.ERR_INVALID, () -> session.allocHandle("comm_sends", (Comm) null));
          assertFails(Tool.ERR_INVALID, () -> session.allocHandle("eager_sends", world));
          assertFails(
              Tool.ERR_CVAR_SET_NEVER,
              () -> tool.getControlVariable("transports").allocHandle().write("tcp"));
          assertThat(handled).isEmpty();
        });
  }

  @Test
  void anotherThreadReadsCountersAndACommunicatorsQueues() {
    ApiJob.run(
        1,
        world -> {
          PerformanceSession session = toolOf(world).createSession();
          PerformanceHandle sends = started(session.allocHandle("eager_sends"));
          PerformanceHandle queue = session.allocHandle("comm_posted_queue", world);
          world.sendRecvReplace(new int[1], 1, MPI.INT, 0, 0, 0, 0);
          world.iRecv(new int[1], 1, MPI.INT, 0, 1).free();
          FutureTask<Long> monitor =
              new FutureTask<>(
                  () -> {
                    assertThat(queue.read()).isOne();
                    return sends.read();
                  });
          Thread.ofPlatform().start(monitor);
          assertThat(monitor.get()).isEqualTo(1);
        });
  }

  @Test
  void ranksThatDifferInASharedSettingDoNotStart() {
    ThreadJob job = ThreadJob.of(2);
    job.launch(
        bootstrap -> {
          Registry registry = job.newRegistry();
          if (bootstrap.rank() == 0) {
            Rank rank = new Rank(bootstrap, registry, false);
            bootstrap.fence();
            rank.abandon();
            return;
          }
          registry.write(Setting.COLLECTIVE_ALGORITHMS, "allreduce:ring");
          assertThatThrownBy(() -> new Rank(bootstrap, registry, false))
              .hasMessageContainingAll(
                  "RANKWIRE_COLLECTIVE_ALGORITHMS", "allreduce:ring", "rank 0");
          bootstrap.fence();
        });
  }
}
