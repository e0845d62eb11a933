package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import dev.rankwire.runtime.testing.ThreadJob.Vanish;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that are threads vanish, and the others are told as an agent would tell them. */
class FaultToleranceTest {
  private static final int LONG = 300_000;

  private final Map<Integer, CyclicBarrier> barriers = new ConcurrentHashMap<>();

  /** Pods of two, so that both shared memory and TCP carry messages. */
  private static void survive(int ranks, Body<Intracomm> body) {
    survive(ThreadJob.inPods(IntStream.range(0, ranks).map(rank -> rank / 2).toArray()), body);
  }

  private static void survive(ThreadJob job, Body<Intracomm> body) {
    ApiJob.run(job.surviving(), MPI.THREAD_SINGLE, body);
  }

  /** The victims go only when every rank has come here, so no earlier call fails. */
  private void lose(Comm comm, int... victims) throws Exception {
    awaitThreads(comm);
    if (Arrays.stream(victims).anyMatch(victim -> victim == comm.getRank())) {
      throw new Vanish();
    }
  }

  /** A barrier in which nobody polls. */
  private void awaitThreads(Comm comm) throws Exception {
    barriers.computeIfAbsent(comm.getSize(), CyclicBarrier::new).await();
  }

  private static int classOf(Runnable call) {
    try {
      call.run();
      return MPI.SUCCESS;
    } catch (MPIException e) {
      return e.getErrorClass();
    }
  }

  private static int[] ranksIn(Comm comm, Group group) {
    int[] all = IntStream.range(0, group.getSize()).toArray();
    return Group.translateRanks(group, all, comm.getGroup());
  }

  private static int sumOver(Comm comm, int value) {
    int[] sum = {0};
    comm.allReduce(new int[] {value}, sum, 1, MPI.INT, MPI.SUM);
    return sum[0];
  }

  @Test
  void messagesToAndFromADeadRankFailAndTheOthersStillTalk() {
    survive(
        4,
        world -> {
          lose(world, 1);
          assertFails(MPI.ERR_PROC_FAILED, () -> world.recv(new int[1], 1, MPI.INT, 1, 0));
          assertFails(MPI.ERR_PROC_FAILED, () -> world.send(new int[1], 1, MPI.INT, 1, 0));
          assertFails(MPI.ERR_PROC_FAILED, () -> world.probe(1, 0));
          assertThat(ranksIn(world, world.getFailed())).containsExactly(1);
          assertThat(world.failureGetAcked().getSize()).isZero();
          if (world.getRank() != 2) {
            int[] value = {world.getRank()};
            int other = 3 - world.getRank();
            world.sendRecvReplace(value, 1, MPI.INT, other, 0, other, 0);
            assertThat(value).containsExactly(other);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void longTransfersEndWhenTheirOtherEndDiesMidway(String transport) {
    survive(
        ThreadJob.of(2).with("TRANSPORTS", transport),
        world -> {
          world.barrier();
          awaitThreads(world);
          if (world.getRank() == 1) {
            world.iSend(new byte[LONG], LONG, MPI.BYTE, 0, 1);
            awaitThreads(world);
            lose(world, 1);
          }
          awaitThreads(world);
          world.probe(1, 1);
          Request receive = world.iRecv(new byte[LONG], LONG, MPI.BYTE, 1, 1);
          Request send = world.iSend(ByteBuffer.allocateDirect(LONG), LONG, MPI.BYTE, 1, 0);
          // Finalize must not fail for this one.
          world.state().bufferedSends().attach(new byte[2 * LONG]);
          world.bSend(new byte[LONG], LONG, MPI.BYTE, 1, 3);
          lose(world, 1);
          assertFails(MPI.ERR_PROC_FAILED, receive::waitFor);
          assertFails(MPI.ERR_PROC_FAILED, send::waitFor);
        });
  }

  @Test
  void aWildcardWaitsOnlyOnceTheDeathIsAcknowledged() {
    survive(
        3,
        world -> {
          Intracomm tasks = world.dup();
          int[] value = {0};
          if (world.getRank() != 0) {
            lose(world, 2);
            world.recv(null, 0, MPI.INT, 0, 0);
            tasks.send(new int[] {7}, 1, MPI.INT, 0, 0);
            return;
          }
          Request pending = tasks.iRecv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
          lose(world, 2);
          assertFails(MPI.ERR_PROC_FAILED_PENDING, pending::waitFor);
          assertFails(MPI.ERR_PROC_FAILED_PENDING, pending::test);
          assertFails(MPI.ERR_PROC_FAILED_PENDING, pending::getStatus);
          Request[] all = {pending};
          assertFails(MPI.ERR_PROC_FAILED_PENDING, () -> Request.waitAny(all));
          assertThat(assertFails(MPI.ERR_IN_STATUS, () -> Request.waitAll(all)).getStatuses())
              .extracting(Status::getError)
              .containsExactly(MPI.ERR_PROC_FAILED_PENDING);
          assertFails(MPI.ERR_PROC_FAILED, () -> tasks.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0));
          assertFails(MPI.ERR_PROC_FAILED, () -> tasks.probe(MPI.ANY_SOURCE, 0));

          tasks.failureAck();
          assertThat(ranksIn(world, tasks.failureGetAcked())).containsExactly(2);
          assertThat(pending.test()).isFalse();
          assertFails(MPI.ERR_PROC_FAILED, () -> world.iProbe(MPI.ANY_SOURCE, 0));
          world.send(null, 0, MPI.INT, 1, 0);
          assertThat(pending.waitStatus().getSource()).isEqualTo(1);
          assertThat(value).containsExactly(7);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"false", "true"})
  void everyRankWhoseResultNeedsTheDeadOneGetsThatErrorWithNoRevoke(String check) {
    survive(
        ThreadJob.inPods(0, 0, 0, 1, 1, 2).with("CHECK", check),
        world -> {
          lose(world, 3);
          for (int count : new int[] {1, 20_000}) {
            int[] mine = new int[count];
            int[] all = new int[6 * count];
            List<Runnable> calls =
                List.of(
                    world::barrier,
                    () -> world.bcast(mine, count, MPI.INT, 3),
                    () -> world.allReduce(mine, count, MPI.INT, MPI.SUM),
                    () -> world.iAllReduce(mine, count, MPI.INT, MPI.SUM).waitFor(),
                    () -> world.allGather(mine, count, MPI.INT, all, count, MPI.INT),
                    () -> world.allToAll(all.clone(), count, MPI.INT, all, count, MPI.INT),
                    () -> world.scatter(all, count, MPI.INT, mine, count, MPI.INT, 3),
                    world::dup,
                    () -> world.split(0, 0),
                    () -> world.createGroup(world.getGroup(), 5));
            calls.forEach(call -> assertFails(MPI.ERR_PROC_FAILED, call::run));
            assertThat(classOf(() -> world.reduce(mine, all, count, MPI.INT, MPI.SUM, 5)))
                .isIn(MPI.ERR_PROC_FAILED, world.getRank() == 5 ? -1 : MPI.SUCCESS);
          }
          assertThat(sumOver(world.shrink(), world.getRank())).isEqualTo(12);
        });
  }

  @Test
  void oneRanksRevokeEndsWhatTheOthersWaitForAndNothingElse() {
    CountDownLatch waiting = new CountDownLatch(4);
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1, 1, 2),
        MPI.THREAD_SINGLE,
        world -> {
          Intracomm comm = world.dup();
          Request request =
              switch (world.getRank()) {
                case 0 -> comm.iRecv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 7);
                case 1 -> comm.iSend(ByteBuffer.allocateDirect(LONG), LONG, MPI.BYTE, 0, 0);
                case 2 -> comm.isSend(new int[1], 1, MPI.INT, 4, 0);
                case 3 -> comm.iBarrier();
                default -> null;
              };
          if (request == null) {
            waiting.await();
            comm.revoke();
          } else {
            waiting.countDown();
            assertFails(MPI.ERR_REVOKED, request::waitFor);
          }
          while (!comm.isRevoked()) {
            Thread.onSpinWait();
          }
          assertFails(MPI.ERR_REVOKED, () -> comm.send(new int[1], 1, MPI.INT, 0, 0));
          assertFails(MPI.ERR_REVOKED, () -> comm.recv(new int[1], 1, MPI.INT, 0, 0));
          assertFails(MPI.ERR_REVOKED, () -> comm.iProbe(MPI.ANY_SOURCE, 0));
          assertFails(MPI.ERR_REVOKED, comm::dup);
          assertThat(comm.agree(~(1 << world.getRank()))).isEqualTo(~0b11111);
          assertThat(sumOver(comm.shrink(), 1)).isEqualTo(5);
          assertThat(sumOver(world, 1)).isEqualTo(5);
          Intracomm alone = world.state().self.dup();
          alone.revoke();
          assertFails(MPI.ERR_REVOKED, alone::barrier);
          assertFails(MPI.ERR_ARG, () -> comm.iAgree(new int[0]));
        });
  }

  /** Rank 0 tells ranks 1, 2 and 4 by itself, and none of those can pass it on. */
  @Test
  void aRevokePassesRanksThatAreDeadOrHaveFreedTheCommunicator() {
    CountDownLatch freed = new CountDownLatch(2);
    survive(
        6,
        world -> {
          Intracomm comm = world.dup();
          lose(world, 2);
          switch (world.getRank()) {
            case 0 -> {
              freed.await();
              comm.revoke();
            }
            case 1, 4 -> {
              comm.free();
              freed.countDown();
            }
            default -> assertFails(MPI.ERR_REVOKED, () -> comm.recv(null, 0, MPI.INT, 0, 0));
          }
        });
  }

  @Test
  void agreeFailsEverywhereUntilEveryRankHasAcknowledged() {
    survive(
        5,
        world -> {
          lose(world, 0, 3);
          int[] flag = {~(1 << world.getRank())};
          assertFails(MPI.ERR_PROC_FAILED, world.iAgree(flag)::waitFor);
          assertThat(flag).containsExactly(~0b10110);
          if (world.getRank() != 4) {
            world.failureAck();
          }
          assertFails(MPI.ERR_PROC_FAILED, () -> world.agree(1));
          world.failureAck();
          assertThat(ranksIn(world, world.failureGetAcked())).containsExactly(0, 3);
          int[][] flags = {{5}, {world.getRank() == 2 ? 0 : 1}};
          Request.waitAll(new Request[] {world.iAgree(flags[0]), world.iAgree(flags[1])});
          assertThat(flags).isDeepEqualTo(new int[][] {{5}, {0}});
          Intracomm rest = world.shrink();
          assertThat(ranksIn(world, rest.getGroup())).containsExactly(1, 2, 4);
          assertThat(rest.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
        });
  }

  /** Victims poll a seeded number of times inside a run of agreements, and then vanish. */
  @Test
  void survivorsSeeTheSameOutcomesWheneverOthersDie() {
    for (int seed = 0; seed < 24; seed++) {
      Random random = new Random(seed);
      int size = 3 + random.nextInt(4);
      Set<Integer> victims = Set.copyOf(List.of(random.nextInt(2), random.nextInt(size)));
      int[] polls = random.ints(size, 0, 1 + seed).toArray();
      Set<String> outcomes = ConcurrentHashMap.newKeySet();
      survive(
          ThreadJob.of(size).with("TRANSPORTS", seed % 3 == 0 ? "tcp" : "shm"),
          world -> {
            int rank = world.getRank();
            int[][] flags = {{~(1 << rank)}, {~(1 << rank)}, {~(1 << rank)}};
            List<Request> requests = Arrays.stream(flags).map(world::iAgree).toList();
            if (victims.contains(rank)) {
              IntStream.range(0, polls[rank]).forEach(_ -> world.isRevoked());
              throw new Vanish();
            }
            List<Integer> classes = requests.stream().map(r -> classOf(r::waitFor)).toList();
            assertThat(classes).isSubsetOf(MPI.SUCCESS, MPI.ERR_PROC_FAILED);
            assertThat(Arrays.asList(flags)).allMatch(flag -> (flag[0] & 1 << rank) == 0);
            outcomes.add(classes + Arrays.deepToString(flags));
            assertThat(sumOver(world.shrink(), 1)).isEqualTo(size - victims.size());
          });
      assertThat(outcomes).as("seed %d", seed).hasSize(1);
    }
  }

  @Test
  void anIntercommunicatorIsRevokedAgreedOnAndShrunk() {
    survive(
        6,
        world -> {
          int rank = world.getRank();
          Intercomm inter = world.createIntercomm(world.split(rank % 2, 0), 0, 1 - rank % 2, 0);
          lose(world, 0);
          if (rank == 2) {
            inter.revoke();
          }
          assertFails(MPI.ERR_REVOKED, () -> inter.recv(null, 0, MPI.INT, 1, 0));
          assertFails(MPI.ERR_PROC_FAILED, () -> inter.agree(0));
          inter.failureAck();
          assertThat(ranksIn(world, inter.failureGetAcked())).containsExactly(0);
          assertThat(~inter.agree(~(1 << rank))).isEqualTo(rank % 2 == 0 ? 0b101010 : 0b010100);
          Intercomm rest = inter.shrink();
          assertThat(sumOver(rest, rank)).isEqualTo(rank % 2 == 0 ? 9 : 6);
          Intracomm merged = rest.merge(rank % 2 == 0);
          assertThat(ranksIn(world, merged.getGroup())).containsExactly(1, 3, 5, 2, 4);
          lose(merged, 3, 4);
          assertThat(rest.shrink().isNull()).isTrue();
        });
  }

  @Test
  void aDeathInOneGroupFailsTheMakingOfAnIntercommunicatorInBoth() {
    survive(
        4,
        world -> {
          int side = world.getRank() % 2;
          Intracomm half = world.split(side, 0);
          lose(world, 3);
          assertFails(MPI.ERR_PROC_FAILED, () -> world.createIntercomm(half, 0, 1 - side, 0));
        });
  }

  @Test
  void aShrinkOfManyRanksTakesSeveralFrames() {
    survive(
        ThreadJob.of(30),
        world -> {
          if (world.getRank() == 1) {
            throw new Vanish();
          }
          assertThat(sumOver(world.shrink(), world.getRank())).isEqualTo(29 * 15 - 1);
        });
  }

  @Test
  void aBrokenLinkIsNoEvidenceOfADeathAndEndsAnAgreementsJob() {
    ApiJob.run(
        ThreadJob.spread(2).with("CONNECT_TIMEOUT_SECONDS", "1"),
        MPI.THREAD_SINGLE,
        world -> {
          lose(world, 1);
          assertFails(MPI.ERR_PROC_FAILED, world::barrier);
          assertThatThrownBy(world::shrink)
              .isInstanceOf(ThreadBootstrap.Aborted.class)
              .hasMessageContainingAll("not known to be dead", "cannot reach rank 1");
        });
  }
}
