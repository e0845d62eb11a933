package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.window.RmaPath;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import mpi.IntWindow.Kind;
import org.junit.jupiter.api.Test;

/** What windows must do on every transport. Jobs have three ranks. */
abstract class WindowContract {
  abstract ThreadJob job();

  /** How rank {@code origin} reaches another rank's part of native memory with a plain put. */
  abstract RmaPath routeOf(Kind kind, int origin, int target);

  /** How much is repeated: less where the processor is emulated. */
  int effort() {
    return 4;
  }

  @Test
  void randomEpochsMatchASerialModel() {
    run(
        world -> {
          int round = 0;
          for (Kind kind : Kind.values()) {
            long seed = (getClass().getName() + kind).hashCode();
            new WindowModel(world, kind, seed).run(round++, Math.max(2, effort()));
          }
        });
  }

  @Test
  void putsAndGetsTakeTheBestPath() {
    run(
        world -> {
          for (Kind kind : List.of(Kind.ALLOCATED, Kind.DIRECT)) {
            IntWindow window = IntWindow.open(kind, 40_000, world);
            int target = (world.getRank() + 1) % 3;
            int[] values = new Random(world.getRank()).ints(40_000).toArray();
            window.win().lock(MPI.LOCK_EXCLUSIVE, target, 0);
            window.put(target, 0, values);
            window.win().flush(target);
            IntBuffer back = MPI.newIntBuffer(39_999);
            window.win().get(back, 39_999, MPI.INT, target, 1, 39_999, MPI.INT);
            window.win().unlock(target);
            assertThat(back).isEqualTo(IntBuffer.wrap(values, 1, 39_999));
            RmaPath route = routeOf(kind, world.getRank(), target);
            assertThat(window.win().window().accesses(route)).as(kind + " " + route).isEqualTo(2);
            assertThat(window.win().window().bytes(route)).isEqualTo(4 * 79_999);
            window.win().free();
          }
          Registry registry = world.state().rank().registry();
          int next = (world.getRank() + 1) % 3;
          int byDevice = routeOf(Kind.DIRECT, world.getRank(), next) == RmaPath.RDMA ? 2 : 0;
          assertThat(registry.count(Counter.VERBS_WRITTEN_BYTES)).isEqualTo(byDevice * 160_000L);
          assertThat(registry.count(Counter.VERBS_READ_BYTES)).isEqualTo(byDevice * 159_996L);
        });
  }

  /** More than may be under way at once, both ways between the same ranks, with no flush. */
  @Test
  void longAccessesAreCompleteWhenTheirEpochEnds() {
    int length = 9_001;
    int blocks = 17 * effort();
    run(
        world -> {
          Datatype everyOther = Datatype.createVector(length, 1, 2, MPI.INT);
          everyOther.commit();
          int target = (world.getRank() + 1) % 3;
          int source = (world.getRank() + 2) % 3;
          int[] spread = new Random(world.getRank()).ints(2L * length).toArray();
          int[] theirs = new Random(source).ints(2L * length).toArray();
          int[] expected = IntStream.range(0, length).map(i -> theirs[2 * i]).toArray();
          for (Kind kind : List.of(Kind.ARRAY, Kind.DIRECT)) {
            IntWindow window = IntWindow.open(kind, (blocks + 1) * length, world);
            Win win = window.win();
            window.part().put(blocks * length, spread, 0, length);
            world.barrier();
            win.lock(MPI.LOCK_SHARED, target, 0);
            win.lock(MPI.LOCK_SHARED, source, 0);
            for (long block = 0; block < blocks; block++) {
              win.put(spread, 1, everyOther, target, block * length, length, MPI.INT);
            }
            int[] fetched = window.get(source, blocks * length, length);
            win.unlock(source);
            assertThat(fetched).isEqualTo(Arrays.copyOf(theirs, length));
            win.unlock(target);
            world.barrier();
            for (int block = 0; block < blocks; block++) {
              assertThat(window.part().slice(block * length, length))
                  .isEqualTo(IntBuffer.wrap(expected));
            }
            win.free();
          }
        });
  }

  @Test
  void aLongAccessToADeadTargetGivesAnError() {
    CyclicBarrier outsideMpi = new CyclicBarrier(3);
    run(
        world -> {
          IntWindow window = IntWindow.open(Kind.ARRAY, 50_000, world);
          window.win().lockAll(MPI.MODE_NOCHECK);
          // A rank that dies before it is connected is only given up after a time-out.
          window.fetch(1, 0, MPI.SUM, 1);
          outsideMpi.await();
          if (world.getRank() == 1) {
            throw new ThreadJob.Vanish();
          }
          assertFails(
              MPI.ERR_PROC_FAILED,
              () -> {
                while (true) {
                  if (world.getRank() == 0) {
                    window.put(1, 0, new int[25_000]);
                  } else {
                    window.get(1, 25_000, 25_000);
                  }
                  window.win().flush(1);
                }
              });
        });
  }

  @Test
  void atomicCallsOfAllOriginsExcludeEachOther() {
    int turns = 20 * effort();
    run(
        world -> {
          IntWindow window = IntWindow.open(Kind.ALLOCATED, 64, world);
          int[] ones = new int[63];
          Arrays.fill(ones, 1);
          int[] tickets = new int[turns];
          window.win().lockAll(0);
          for (int turn = 0; turn < turns; turn++) {
            tickets[turn] = window.fetch(0, 0, MPI.SUM, 1);
            window.win().accumulate(ones, 63, MPI.INT, 0, 1, 63, MPI.INT, MPI.SUM);
            window.fetch(0, 7, MPI.SUM, 1);
          }
          // Rank 1 goes on for as long as rank 2 does, whose calls may take far longer.
          int extra = 0;
          while (world.getRank() == 1 && window.fetch(0, 0, MPI.NO_OP, 0) < 3 * turns) {
            window.win().accumulate(ones, 63, MPI.INT, 0, 1, 63, MPI.INT, MPI.SUM);
            extra++;
          }
          window.win().unlockAll();
          int[] all = new int[3 * turns];
          world.allGather(tickets, turns, MPI.INT, all, turns, MPI.INT);
          int[] sums = {turns + extra};
          world.allReduce(sums, 1, MPI.INT, MPI.SUM);
          Arrays.sort(all);
          assertThat(all).isEqualTo(IntStream.range(0, 3 * turns).toArray());
          if (world.getRank() == 0) {
            assertThat(window.part().get(63)).isEqualTo(sums[0]);
            assertThat(window.part().get(7)).isEqualTo(sums[0] + 3 * turns);
          }
          window.win().free();
        });
  }

  @Test
  void anExclusiveLockKeepsOutReadersAndWriters() {
    int turns = 5 * effort();
    run(
        world -> {
          IntWindow window = IntWindow.open(Kind.ALLOCATED, 2, world);
          Win win = window.win();
          for (int turn = 0; turn < turns; turn++) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            int[] seen = window.get(0, 0, 1);
            win.flush(0);
            window.put(0, 0, seen[0] + 1);
            win.flush(0);
            window.put(0, 1, seen[0] + 1);
            win.unlock(0);
            win.lock(MPI.LOCK_SHARED, 0, 0);
            int[] both = window.get(0, 0, 2);
            win.unlock(0);
            assertThat(both[0]).isEqualTo(both[1]);
          }
          world.barrier();
          assertThat(window.part().get(1)).isEqualTo(world.getRank() == 0 ? 3 * turns : 0);
          win.free();
        });
  }

  @Test
  void aPassiveEpochCompletesWhileItsTargetMakesNoCall() {
    CyclicBarrier outsideMpi = new CyclicBarrier(3);
    run(
        world -> {
          for (Kind kind : Kind.values()) {
            IntWindow window = IntWindow.open(kind, 3, world);
            int rank = world.getRank();
            outsideMpi.await();
            if (rank > 0) {
              window.win().lock(MPI.LOCK_EXCLUSIVE, 0, 0);
              window.put(0, rank, 10 * rank);
              window.fetch(0, 0, MPI.SUM, rank);
              window.win().unlock(0);
            }
            outsideMpi.await();
            window.win().sync();
            assertThat(window.contents()).isEqualTo(rank == 0 ? new int[] {3, 10, 20} : new int[3]);
            window.win().free();
          }
        });
  }

  @Test
  void requestsFinishWithTheirBuffers() {
    run(
        world -> {
          IntWindow window = IntWindow.open(Kind.DIRECT, 2, world);
          Win win = window.win();
          int target = (world.getRank() + 1) % 3;
          IntBuffer value = MPI.newIntBuffer(1).put(0, 5);
          IntBuffer result = MPI.newIntBuffer(2);
          win.lockAll(0);
          win.rPut(value, 1, MPI.INT, target, 0, 1, MPI.INT).waitFor();
          win.rAccumulate(value.put(0, 6), 1, MPI.INT, target, 1, 1, MPI.INT, MPI.SUM).waitFor();
          win.rGetAccumulate(
                  value.put(0, 7), 1, MPI.INT, result, 1, MPI.INT, target, 1, 1, MPI.INT, MPI.PROD)
              .waitFor();
          assertThat(result.get(0)).isEqualTo(6);
          win.flushAll();
          Request.waitAll(new Request[] {win.rGet(result, 2, MPI.INT, target, 0, 2, MPI.INT)});
          assertThat(result).isEqualTo(IntBuffer.wrap(new int[] {5, 42}));
          int[] first = window.get(target, 0, 1);
          win.flushLocal(target);
          assertThat(first).containsExactly(5);
          int[] second = window.get(target, 1, 1);
          win.flushLocalAll();
          assertThat(second).containsExactly(42);
          win.unlockAll();
          win.free();
        });
  }

  @Test
  void anAccessOutsideTheWindowFailsAtItsOriginAndChangesNothing() {
    run(
        world -> {
          for (Kind kind : Kind.values()) {
            IntWindow window = IntWindow.open(kind, 5_000, world);
            Win win = window.win();
            int target = (world.getRank() + 1) % 3;
            int[] sevens = new int[5_000];
            Arrays.fill(sevens, 7);
            win.lockAll(0);
            for (long index : new long[] {-1, 1, 1L << 40}) {
              long at = window.at(target, index);
              assertFails(
                  MPI.ERR_RMA_RANGE,
                  () -> {
                    win.put(sevens, 5_000, MPI.INT, target, at, 5_000, MPI.INT);
                    win.flush(target);
                  });
              assertFails(
                  MPI.ERR_RMA_RANGE,
                  () -> win.rGet(sevens, 5_000, MPI.INT, target, at, 5_000, MPI.INT).waitFor());
            }
            assertFails(MPI.ERR_RMA_RANGE, () -> window.fetch(target, 5_000, MPI.SUM, 1));
            assertThat(window.fetch(target, 4_999, MPI.NO_OP, 1)).isZero();
            win.unlockAll();
            world.barrier();
            assertThat(Arrays.stream(sevens).distinct()).containsExactly(7);
            assertThat(Arrays.stream(window.contents()).distinct()).containsExactly(0);
            win.free();
          }
        });
  }

  @Test
  void aDeadTargetOrLockHolderGivesAnError() {
    CyclicBarrier outsideMpi = new CyclicBarrier(3);
    run(
        world -> {
          IntWindow window = IntWindow.open(Kind.ALLOCATED, 1, world);
          Win win = window.win();
          if (world.getRank() == 1) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            outsideMpi.await();
            throw new ThreadJob.Vanish();
          }
          win.lock(MPI.LOCK_SHARED, 1, 0);
          outsideMpi.await();
          assertFails(
              MPI.ERR_PROC_FAILED,
              () -> {
                while (true) {
                  window.put(1, 0, 1);
                  win.flush(1);
                }
              });
          assertFails(MPI.ERR_PROC_FAILED, () -> win.unlock(1));
          assertFails(MPI.ERR_PROC_FAILED, () -> win.lock(MPI.LOCK_SHARED, 1, 0));
          assertFails(MPI.ERR_PROC_FAILED, () -> win.lock(MPI.LOCK_SHARED, 0, 0));
          win.lock(MPI.LOCK_SHARED, 2, 0);
          assertThat(window.fetch(2, 0, MPI.SUM, 1)).isBetween(0, 1);
          win.unlock(2);
          assertFails(MPI.ERR_PROC_FAILED, () -> win.fence(0));
          assertFails(MPI.ERR_PROC_FAILED, win::free);
        });
  }

  void run(ThreadJob.Body<Intracomm> body) {
    ApiJob.run(job(), MPI.THREAD_SINGLE, body);
  }
}
