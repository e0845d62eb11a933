package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import dev.rankwire.runtime.window.RmaPath;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Atomic calls on longs, where a device has atomics. Each of three ranks has a pod of its own. */
abstract class DeviceAtomicsContract {
  private static final long[] ONE = {1};

  abstract ThreadJob job();

  abstract int turns();

  @ParameterizedTest
  @CsvSource({"32, false, RDMA", "33, false, MESSAGES", "10000, true, RDMA"})
  void aShortOrHintedSegmentTakesTheDevicesAtomics(int longs, String hint, RmaPath path) {
    run(
        world -> {
          Info info = new Info();
          info.set("acc_single_intrinsic", hint);
          Win win = Win.allocate(8L * longs, 8, info, world);
          int next = (world.getRank() + 1) % 3;
          long[] found = new long[1];
          win.lock(MPI.LOCK_SHARED, next, 0);
          win.accumulate(new long[] {1L << 40}, 1, MPI.LONG, next, longs - 1, 1, MPI.LONG, MPI.SUM);
          win.fetchAndOp(new long[] {-1}, found, MPI.LONG, next, longs - 1, MPI.SUM);
          win.flush(next);
          assertThat(found).containsExactly(1L << 40);
          for (long expected : new long[] {5, (1L << 40) - 1}) {
            win.compareAndSwap(
                new long[] {expected + 2}, new long[] {expected}, found, MPI.LONG, next, longs - 1);
            win.flush(next);
            assertThat(found).containsExactly((1L << 40) - 1);
          }
          win.fetchAndOp(ONE, found, MPI.LONG, next, longs - 1, MPI.NO_OP);
          win.unlock(next);
          assertThat(found).containsExactly((1L << 40) + 1);
          assertThat(win.window().accesses(path)).isEqualTo(5);
          win.free();
        });
  }

  /** Rank 0 owns the longs. Each rank's calls take every path, all at the same time. */
  @Test
  void theDeviceTheOwnerAndMessagesExcludeEachOther() {
    int turns = turns();
    run(
        world -> {
          LongBuffer memory = MPI.newLongBuffer(4);
          Win win = new Win(memory, 4, 1, MPI.INFO_NULL, world);
          Datatype everyOther = Datatype.createVector(2, 1, 2, MPI.LONG);
          everyOther.commit();
          long[] tickets = new long[2 * turns];
          long[] found = new long[2];
          win.lockAll(0);
          for (int turn = 0; turn < turns; turn++) {
            win.fetchAndOp(ONE, found, MPI.LONG, 0, 0, MPI.SUM);
            win.accumulate(ONE, 1, MPI.LONG, 0, 2, 1, MPI.LONG, MPI.SUM);
            win.flush(0);
            tickets[2 * turn] = found[0];
            win.getAccumulate(
                new long[] {1, 10}, 2, MPI.LONG, found, 2, MPI.LONG, 0, 0, 1, everyOther, MPI.SUM);
            // This changes nothing, unless it writes back a value that is out of date.
            win.accumulate(new long[] {0, 0, 0}, 3, MPI.LONG, 0, 0, 3, MPI.LONG, MPI.BOR);
            win.flush(0);
            tickets[2 * turn + 1] = found[0];
          }
          win.unlockAll();
          long[] all = new long[3 * tickets.length];
          world.allGather(tickets, tickets.length, MPI.LONG, all, tickets.length, MPI.LONG);
          Arrays.sort(all);
          assertThat(all).isEqualTo(LongStream.range(0, all.length).toArray());
          assertThat(win.window().accesses(RmaPath.RDMA)).isGreaterThanOrEqualTo(2L * turns);
          if (world.getRank() == 0) {
            assertThat(memory)
                .isEqualTo(LongBuffer.wrap(new long[] {6L * turns, 0, 33L * turns, 0}));
          }
          win.free();
        });
  }

  @Test
  void oneOriginsCallsTakeEffectInOrderWhicheverPathEachTakes() {
    run(
        world -> {
          Win win = Win.allocate(3 * 8, 8, MPI.INFO_NULL, world);
          int own = world.getRank();
          long[] replaced = new long[1];
          long[] last = new long[1];
          win.lockAll(0);
          for (long turn = 0; turn < turns(); turn++) {
            for (int i = 0; i < 20; i++) {
              win.accumulate(ONE, 1, MPI.LONG, 0, own, 1, MPI.LONG, MPI.SUM);
            }
            win.fetchAndOp(new long[] {100 * turn + 99}, replaced, MPI.LONG, 0, own, MPI.REPLACE);
            win.fetchAndOp(ONE, last, MPI.LONG, 0, own, MPI.SUM);
            win.flush(0);
            assertThat(replaced).containsExactly(100 * turn + 20);
            assertThat(last).containsExactly(100 * turn + 99);
          }
          win.unlockAll();
          win.free();
        });
  }

  @Test
  void aLongThatIsNotAlignedIsLeftToTheProcessor() {
    run(
        world -> {
          Win win = Win.allocate(16, 1, MPI.INFO_NULL, world);
          win.fence(0);
          win.accumulate(ONE, 1, MPI.LONG, 0, 4, 1, MPI.LONG, MPI.SUM);
          win.fence(0);
          assertThat(win.getBuffer().getLong(4)).isEqualTo(world.getRank() == 0 ? 3 : 0);
          win.free();
        });
  }

  void run(Body<Intracomm> body) {
    ApiJob.run(job(), MPI.THREAD_SINGLE, body);
  }
}
