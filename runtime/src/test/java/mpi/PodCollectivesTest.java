package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.management.ThreadMXBean;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.runtime.collective.shared.Series;
import dev.rankwire.runtime.messaging.progress.WaitSampler;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.testing.ThreadJob;
import java.lang.management.ManagementFactory;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives that a program repeats, and that therefore run in a segment. */
class PodCollectivesTest {
  private static final int WARM = Series.CALLS_WITHOUT_SEGMENT + 1;

  private static long count(Comm comm, Counter counter) {
    return comm.state().rank().registry().count(counter);
  }

  private static int sum(Comm comm, int value) {
    int[] sum = {value};
    comm.allReduce(sum, 1, MPI.INT, MPI.SUM);
    return sum[0];
  }

  private static <T extends Comm> T warmed(T comm) {
    for (int call = 0; call < WARM; call++) {
      assertThat(sum(comm, call)).isEqualTo(call * comm.getSize());
    }
    return comm;
  }

  /** One rank, which changes from step to step, makes the nonblocking calls. */
  @ParameterizedTest
  @ValueSource(ints = {2, 5, 18})
  void blockingCallsGiveTheRightResultsAndMeetThoseThatHaveASchedule(int size) {
    int steps = 3 * WARM;
    ApiJob.run(
        size,
        world -> {
          int me = world.getRank();
          int total = size * (size - 1) / 2;
          int[] ones = IntStream.range(0, size).map(rank -> 1).toArray();
          int[] backwards = IntStream.range(0, size).map(rank -> size - 1 - rank).toArray();
          IntBuffer out = MPI.newIntBuffer(size);
          IntBuffer in = MPI.newIntBuffer(size);
          for (int step = 0; step < steps; step++) {
            boolean odd = step % (size + 1) == me;
            int root = step / 3 % size;
            for (int rank = 0; rank < size; rank++) {
              out.put(rank, step + me + 100 * rank);
            }
            in.put(0, me == root ? step : -1);
            if (odd) {
              world.iBarrier().waitFor();
              world.iBcast(in, 1, MPI.INT, root).waitFor();
            } else {
              world.barrier();
              world.bcast(in, 1, MPI.INT, root);
            }
            assertThat(in.get(0)).isEqualTo(step);
            if (odd) {
              world.iReduce(out, in, 1, MPI.INT, MPI.SUM, root).waitFor();
            } else {
              world.reduce(out, in, 1, MPI.INT, MPI.SUM, root);
            }
            assertThat(in.get(0)).isEqualTo(me == root ? size * step + total : step);
            if (odd) {
              world.iAllReduce(out, in, 2, MPI.INT, MPI.MAX).waitFor();
            } else {
              world.allReduce(out, in, 2, MPI.INT, MPI.MAX);
            }
            assertThat(in.get(1)).isEqualTo(step + size - 1 + 100);
            if (odd) {
              world.iAllGather(out, 1, MPI.INT, in, 1, MPI.INT).waitFor();
            } else {
              world.allGather(out, 1, MPI.INT, in, 1, MPI.INT);
            }
            assertRisesFrom(step, in);
            if (odd) {
              world.iAllToAll(out, 1, MPI.INT, in, 1, MPI.INT).waitFor();
            } else {
              world.allToAll(out, 1, MPI.INT, in, 1, MPI.INT);
            }
            assertRisesFrom(step + 100 * me, in);
            int[] forwards = IntStream.range(0, size).toArray();
            if (odd) {
              world
                  .iAllToAllv(out, ones, backwards, MPI.INT, in, ones, forwards, MPI.INT)
                  .waitFor();
            } else {
              world.allToAllv(out, ones, backwards, MPI.INT, in, ones, forwards, MPI.INT);
            }
            assertRisesFrom(step + 100 * backwards[me], in);
          }
          assertThat(count(world, Counter.COLLECTIVES_BY_SHARED_MEMORY))
              .isEqualTo(7L * (steps - Series.CALLS_WITHOUT_SEGMENT));
        });
  }

  private static void assertRisesFrom(int first, IntBuffer values) {
    for (int i = 0; i < values.capacity(); i++) {
      assertThat(values.get(i)).isEqualTo(first + i);
    }
  }

  @Test
  void theyAllocateNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    ApiJob.run(
        3,
        world -> {
          int[] mine = new int[3];
          int[] theirs = new int[3];
          int[] ones = {1, 1, 1};
          int[] starts = {0, 1, 2};
          long least = Long.MAX_VALUE;
          for (int batch = 0; batch < 10; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < 30; call++) {
              world.barrier();
              world.bcast(mine, 3, MPI.INT, call % 3);
              world.reduce(mine, theirs, 3, MPI.INT, MPI.SUM, call % 3);
              world.allReduce(mine, 3, MPI.INT, MPI.SUM);
              world.allGather(mine, 1, MPI.INT, theirs, 1, MPI.INT);
              world.allToAllv(mine, ones, starts, MPI.INT, theirs, ones, starts, MPI.INT);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
          }
          assertThat(least).isZero();
        });
  }

  @Test
  void aCountThatDiffersIsAnErrorOnEveryRank() {
    ApiJob.run(
        3,
        world -> {
          int count = warmed(world).getRank() == 1 ? 2 : 1;
          assertFails(
              count == 1 ? MPI.ERR_TRUNCATE : MPI.ERR_NOT_SAME,
              () -> world.allReduce(new int[count], count, MPI.INT, MPI.SUM));
          assertThat(sum(world, 1)).isEqualTo(3);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 18})
  void aDeathFailsThemOnAllWhoAreLeft(int size) {
    CyclicBarrier warm = new CyclicBarrier(size);
    ApiJob.run(
        ThreadJob.of(size).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          warmed(world);
          warm.await();
          if (world.getRank() == size - 1) {
            throw new ThreadJob.Vanish();
          }
          // More calls than there are cells, so some need a cell that the dead rank never freed.
          for (int call = 0; call < 10; call++) {
            assertFails(MPI.ERR_PROC_FAILED, () -> sum(world, 1));
          }
          Comm left = world.shrink();
          assertThat(sum(warmed(left), 1)).isEqualTo(size - 1);
        });
  }

  @Test
  void aWaitNamesTheLateRankAndEndsWhenTheCommunicatorIsRevoked() {
    CompletableFuture<WaitSampler> waiter = new CompletableFuture<>();
    ApiJob.run(
        ThreadJob.of(2).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          Intracomm comm = warmed(world.dup());
          if (comm.getRank() == 0) {
            waiter.complete(world.state().progress.waitSampler());
          } else {
            var expected = new RankDump.Wait(RankDump.Kind.COLLECTIVE, 1, RankDump.ANY);
            while (!waiter.get().sample(Duration.ofMinutes(1)).waits().contains(expected)) {
              Thread.onSpinWait();
            }
            comm.revoke();
          }
          assertFails(MPI.ERR_REVOKED, () -> sum(comm, 1));
        });
  }

  /** Starts a call that no other rank joins, and returns once it waits. Its error is the result. */
  private static CompletableFuture<MPIException> waitingIn(Comm comm) {
    long before = count(comm, Counter.COLLECTIVES_BY_SHARED_MEMORY);
    CompletableFuture<MPIException> error =
        CompletableFuture.supplyAsync(
            () -> catchThrowableOfType(MPIException.class, () -> sum(comm, 1)),
            Thread.ofPlatform().daemon()::start);
    while (comm.call(() -> count(comm, Counter.COLLECTIVES_BY_SHARED_MEMORY)) == before) {
      Thread.onSpinWait();
    }
    return error;
  }

  @Test
  void aSegmentOutlastsItsCommunicatorWhileAnotherThreadWaitsInIt() {
    ApiJob.run(
        ThreadJob.of(2).surviving(),
        MPI.THREAD_MULTIPLE,
        world -> {
          Intracomm comm = warmed(world.dup());
          if (world.getRank() == 0) {
            CompletableFuture<MPIException> error = waitingIn(comm);
            // The lock keeps the other thread from waking in between.
            world.run(
                () -> {
                  comm.revoke();
                  comm.free();
                  assertThat(count(world, Counter.SEGMENT_BYTES)).isPositive();
                });
            assertThat(error.get().getErrorClass()).isEqualTo(MPI.ERR_REVOKED);
            assertThat(count(world, Counter.SEGMENT_BYTES)).isZero();
          }
          world.barrier();
        });
  }

  /** As when a shutdown hook finalizes. */
  @Test
  void aRankThatEndsUnmapsOnlyTheSegmentsInWhichNoThreadWaits() {
    ApiJob.run(
        ThreadJob.of(2),
        MPI.THREAD_MULTIPLE,
        world -> {
          Rank rank = world.state().rank();
          warmed(world);
          long one = count(world, Counter.SEGMENT_BYTES);
          Intracomm comm = warmed(world.dup());
          boolean waits = world.getRank() == 0;
          CompletableFuture<MPIException> error = waits ? waitingIn(comm) : null;
          world.state().finish();
          assertThat(rank.registry().count(Counter.SEGMENT_BYTES)).isEqualTo(waits ? one : 0);
          if (error != null) {
            // Nothing else ends a wait for a rank that has left without a word.
            rank.progress().enter();
            rank.messenger().peerFailures().recordDeath(1, "it has ended");
            rank.progress().exit();
            assertThat(error.get()).isNotNull();
          }
        });
  }

  @Test
  void aRevocationIsTheErrorEvenIfItsSenderFreesTheCommunicatorAtOnce() {
    CyclicBarrier outside = new CyclicBarrier(2);
    ApiJob.run(
        ThreadJob.of(2).surviving().with("WAIT", "sleep"),
        MPI.THREAD_SINGLE,
        world -> {
          Intracomm comm = warmed(world.dup());
          world.barrier();
          if (world.getRank() == 0) {
            Request request = comm.iAllReduce(MPI.newIntBuffer(1), 1, MPI.INT, MPI.SUM);
            for (int test = 0; test < 100; test++) {
              assertThat(request.test()).isFalse();
            }
            outside.await();
            outside.await();
            assertFails(MPI.ERR_REVOKED, request::waitFor);
          } else {
            outside.await();
            // A poll takes one of these, so the revocation comes several polls late.
            for (int message = 0; message < 5; message++) {
              world.send(new byte[100], 100, MPI.BYTE, 0, 0);
            }
            comm.revoke();
            comm.free();
            outside.await();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFewTestsOfARequestFindARevocationOrADeath(boolean dies) {
    CyclicBarrier started = new CyclicBarrier(2);
    ApiJob.run(
        ThreadJob.of(2).surviving().with("WAIT", "yield"),
        MPI.THREAD_SINGLE,
        world -> {
          Intracomm comm = warmed(world.dup());
          if (world.getRank() == 1) {
            started.await();
            if (dies) {
              throw new ThreadJob.Vanish();
            }
            return;
          }
          Request request = comm.iAllReduce(MPI.newIntBuffer(1), 1, MPI.INT, MPI.SUM);
          started.await();
          if (dies) {
            assertFails(MPI.ERR_PROC_FAILED, () -> world.recv(new int[1], 1, MPI.INT, 1, 0));
          } else {
            comm.revoke();
          }
          assertFails(
              dies ? MPI.ERR_PROC_FAILED : MPI.ERR_REVOKED,
              () -> {
                for (int test = 0; test < 10; test++) {
                  assertThat(request.test()).isFalse();
                }
              });
        });
  }

  @Test
  void freeingACommunicatorOrAWindowFreesItsSegments() {
    ApiJob.run(
        2,
        world -> {
          Intracomm comm = warmed(world.dup());
          assertThat(count(world, Counter.SEGMENT_BYTES)).isPositive();
          comm.free();
          assertThat(count(world, Counter.SEGMENT_BYTES)).isZero();
          Win window = new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, world);
          for (int call = 0; call < WARM; call++) {
            window.fence(0);
          }
          window.free();
          assertThat(count(world, Counter.SEGMENT_BYTES)).isZero();
        });
  }

  @Test
  void whenOneRankHasNoRoomAllUseMessages() {
    long share = 64 << 20;
    ApiJob.run(
        ThreadJob.of(3).with("MEMORY_BYTES", Long.toString(share)),
        MPI.THREAD_SINGLE,
        world -> {
          // Ranks 0 and 1 use up their room, and rank 2 none of its own.
          Intracomm part = world.split(world.getRank() / 2, 0);
          List<Intracomm> copies = new ArrayList<>();
          for (int i = 0; i < 6; i++) {
            copies.add(warmed(part.dup()));
          }
          long used = count(world, Counter.SEGMENT_BYTES);
          assertThat(used).isBetween(world.getRank() == 2 ? 0 : share / 128, share / 64);
          warmed(world);
          assertThat(count(world, Counter.SEGMENT_BYTES)).isEqualTo(used);
          copies.forEach(Comm::free);
          warmed(world.dup());
          assertThat(count(world, Counter.SEGMENT_BYTES)).isPositive();
        });
  }
}
