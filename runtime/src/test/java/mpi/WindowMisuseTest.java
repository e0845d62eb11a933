package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.IntBuffer;
import java.util.List;
import mpi.IntWindow.Kind;
import org.junit.jupiter.api.Test;

/** Each wrong call on a window gives its error class, changes nothing, and leaves it usable. */
class WindowMisuseTest {
  private static final Info NONE = MPI.INFO_NULL;

  @Test
  void oneRanksWrongArgumentFailsTheCreationOnAll() {
    ApiJob.run(
        ThreadJob.spread(2),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          IntBuffer four = MPI.newIntBuffer(4);
          assertThat(assertFails(MPI.ERR_SIZE, () -> new Win(four, 4 + rank, 1, NONE, world)))
              .hasMessageContaining("on rank 1, the size is 5, but the buffer has 4 elements");
          assertFails(MPI.ERR_SIZE, () -> Win.allocate(-rank, 1, NONE, world));
          assertFails(MPI.ERR_DISP, () -> new Win(four, 4, rank, NONE, world));
          assertFails(MPI.ERR_BUFFER, () -> new Win(four.asReadOnlyBuffer(), 4, 1, NONE, world));
          assertFails(MPI.ERR_ARG, () -> new Win(4, 1, NONE, world, four, 7));
          assertFails(MPI.ERR_NO_MEM, () -> Win.allocate(rank * Long.MAX_VALUE, 1, NONE, world));
          assertFails(MPI.ERR_NO_MEM, () -> Win.allocate(rank * (1L << 48), 1, NONE, world));
          assertFails(MPI.ERR_RMA_SHARED, () -> Win.allocateShared(8, 1, NONE, world));
          assertFails(
              MPI.ERR_NOT_SAME,
              () -> IntWindow.open(rank == 0 ? Kind.DIRECT : Kind.ALLOCATED, 1, world));
          new Win(rank == 0 ? null : four, 4 * rank, 1, NONE, world).free();
        });
  }

  @Test
  void anAccessNeedsAnEpochThatCoversItsTarget() {
    ApiJob.run(
        2,
        world -> {
          for (Kind kind : List.of(Kind.ALLOCATED, Kind.ARRAY)) {
            IntWindow window = IntWindow.open(kind, 1, world);
            Win win = window.win();
            int self = world.getRank();
            int other = 1 - self;
            Group alone = world.getGroup().incl(new int[] {self});
            Runnable put = () -> window.put(other, 0, 1);
            assertOutOfTurn(
                put,
                win::complete,
                win::waitFor,
                win::test,
                win::unlockAll,
                win::flushAll,
                () -> win.unlock(other),
                () -> win.flush(other));

            win.lock(MPI.LOCK_SHARED, self, 0);
            assertOutOfTurn(
                put,
                win::free,
                () -> win.lock(MPI.LOCK_SHARED, self, 0),
                () -> win.lockAll(0),
                () -> win.fence(0),
                () -> win.start(alone, 0),
                () -> win.unlock(other),
                () -> win.flush(other));
            win.unlock(self);
            assertOutOfTurn(put);

            win.post(alone, 0);
            assertOutOfTurn(put, win::free, () -> win.post(alone, 0), () -> win.fence(0));
            win.start(alone, 0);
            assertOutOfTurn(put, win::flushAll, () -> win.lock(MPI.LOCK_SHARED, other, 0));
            win.complete();
            win.waitFor();

            win.fence(0);
            window.get(other, 0, 1);
            assertOutOfTurn(win::free, win::flushAll, () -> win.lockAll(0));
            win.fence(MPI.MODE_NOSUCCEED);
            assertOutOfTurn(put);
            world.barrier();
            assertThat(window.contents()).containsExactly(0);
            win.free();
          }
        });
  }

  @Test
  void anAccessOfNoValuesMayMixDatatypes() {
    ApiJob.run(
        1,
        world -> {
          double[] memory = {1.5};
          Win win = new Win(memory, 1, 1, MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          int[] one = {7};
          win.fence(0);
          win.put(one, 0, MPI.INT, 0, 0, 0, MPI.DOUBLE);
          win.get(one, 0, MPI.INT, 0, 0, 0, MPI.DOUBLE);
          win.accumulate(one, 0, MPI.INT, 0, 0, 0, MPI.DOUBLE, MPI.SUM);
          win.getAccumulate(one, 0, MPI.INT, null, 0, MPI.LONG, 0, 0, 0, MPI.DOUBLE, MPI.SUM);
          assertFails(MPI.ERR_TYPE, () -> win.put(one, 1, MPI.INT, 0, 0, 1, MPI.DOUBLE));
          win.fence(0);
          win.free();
          assertThat(memory).containsExactly(1.5);
        });
  }

  @Test
  void wrongArgumentsHaveTheirClasses() {
    ApiJob.run(
        1,
        world -> {
          IntWindow window = IntWindow.open(Kind.ARRAY, 4, world);
          Win win = window.win();
          int[] two = {1, 2};
          float[] real = {1};
          assertFails(MPI.ERR_LOCKTYPE, () -> win.lock(0, 0, 0));
          assertFails(MPI.ERR_RANK, () -> win.lock(MPI.LOCK_SHARED, 1, 0));
          assertFails(MPI.ERR_ASSERT, () -> win.fence(MPI.MODE_NOCHECK));
          assertFails(MPI.ERR_GROUP, () -> win.start(null, 0));
          assertFails(MPI.ERR_RMA_FLAVOR, () -> win.attach(two, 2));
          assertThat(win.sharedQuery(0).segment().byteSize()).isZero();
          assertFails(MPI.ERR_RMA_FLAVOR, win::getSegment);
          win.lockAll(0);
          assertFails(MPI.ERR_RANK, () -> win.put(two, 2, MPI.INT, 1, 0, 2, MPI.INT));
          assertFails(MPI.ERR_COUNT, () -> win.put(two, 2, MPI.INT, 0, 0, -1, MPI.INT));
          assertFails(MPI.ERR_BUFFER, () -> win.put(two, 3, MPI.INT, 0, 0, 3, MPI.INT));
          assertFails(MPI.ERR_TRUNCATE, () -> win.put(two, 2, MPI.INT, 0, 0, 1, MPI.INT));
          assertFails(MPI.ERR_TRUNCATE, () -> win.get(two, 2, MPI.INT, 0, 0, 3, MPI.INT));
          assertFails(MPI.ERR_TYPE, () -> win.put(two, 2, MPI.INT, 0, 0, 2, MPI.FLOAT));
          assertFails(MPI.ERR_RMA_RANGE, () -> win.put(two, 2, MPI.INT, 0, 1L << 62, 2, MPI.INT));
          Datatype backwards = Datatype.createVector(2, 1, -1, MPI.INT);
          assertFails(MPI.ERR_TYPE, () -> win.put(two, 2, MPI.INT, 0, 1, 1, backwards));
          backwards.commit();
          assertFails(MPI.ERR_RMA_RANGE, () -> win.put(two, 2, MPI.INT, 0, 0, 1, backwards));
          assertFails(
              MPI.ERR_TYPE, () -> win.accumulate(two, 2, MPI.INT, 0, 0, 1, MPI.LONG, MPI.SUM));
          Op own = new Op((_, _, _, _) -> {}, true);
          for (Op op : new Op[] {null, own, MPI.NO_OP, MPI.MAXLOC, MPI.EXACT_SUM}) {
            assertFails(MPI.ERR_OP, () -> win.accumulate(two, 2, MPI.INT, 0, 0, 2, MPI.INT, op));
          }
          assertFails(
              MPI.ERR_COUNT,
              () -> win.getAccumulate(two, 1, MPI.INT, two, 2, MPI.INT, 0, 0, 2, MPI.INT, MPI.SUM));
          assertFails(MPI.ERR_TYPE, () -> win.compareAndSwap(real, real, real, MPI.FLOAT, 0, 0));
          win.rPut(two, 2, MPI.INT, MPI.PROC_NULL, 99, 2, MPI.INT).waitFor();
          win.put(null, 0, MPI.INT, 0, 99, 0, MPI.INT);
          assertThat(window.contents()).containsOnly(0);
          win.put(two, 2, MPI.INT, 0, 1, 1, backwards);
          win.unlockAll();
          assertThat(window.contents()).containsExactly(2, 1, 0, 0);
          win.free();
        });
  }

  private static void assertOutOfTurn(Runnable... calls) {
    for (Runnable call : calls) {
      assertFails(MPI.ERR_RMA_SYNC, call::run);
    }
  }
}
