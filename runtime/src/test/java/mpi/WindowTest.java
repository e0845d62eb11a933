package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.testing.ThreadJob;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.IntWindow.Kind;
import org.junit.jupiter.api.Test;

/** What windows do whatever the transport: flavours, handles, datatypes and threads. */
class WindowTest {
  @Test
  void aSharedWindowIsOneRunOfMemoryThatAllRanksSee() {
    ApiJob.run(
        3,
        world -> {
          int rank = world.getRank();
          Win win = Win.allocateShared(8L * rank, 4 + rank, MPI.INFO_NULL, world);
          win.lockAll(MPI.MODE_NOCHECK);
          MemorySegment own = win.getSegment().fill((byte) rank);
          win.sync();
          world.barrier();
          win.sync();
          Win.Part first = win.sharedQuery(MPI.PROC_NULL);
          Win.Part last = win.sharedQuery(2);
          assertThat(first.buffer().getLong(0)).isEqualTo(0x0101010101010101L);
          assertThat(last.buffer().getLong(8)).isEqualTo(0x0202020202020202L);
          assertThat(last.segment().address()).isEqualTo(first.segment().address() + 8);
          assertThat(List.of(first.dispUnit(), last.dispUnit())).containsExactly(5L, 6L);
          assertThat(win.sharedQuery(0).segment().byteSize()).isZero();
          win.unlockAll();
          win.free();
          assertThatThrownBy(() -> own.fill((byte) 0)).isInstanceOf(IllegalStateException.class);

          Info spaced = new Info();
          spaced.set("alloc_shared_noncontig", "true");
          win = new Win(1, 1, spaced, world, MPI.newLongBuffer(1), Win.FLAVOR_SHARED);
          assertThat(win.sharedQuery(2).segment().address() % 4096).isZero();
          assertThat(win.getAttr(MPI.WIN_CREATE_FLAVOR)).isEqualTo(MPI.WIN_FLAVOR_SHARED);
          win.free();
        });
  }

  @Test
  void aSegmentMayExceedTwoGibibytes() {
    ApiJob.run(
        ThreadJob.spread(2),
        MPI.THREAD_SINGLE,
        world -> {
          long bytes = 5L << 30;
          Win win = Win.allocate(bytes, 1, MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          win.fence(0);
          win.put(new long[] {42}, 1, MPI.LONG, 1 - world.getRank(), bytes - 8, 1, MPI.LONG);
          win.fence(0);
          assertThat(win.getSegment().get(ValueLayout.JAVA_LONG, bytes - 8)).isEqualTo(42);
          assertThat(win.getAttr(MPI.WIN_SIZE)).isEqualTo(bytes);
          assertFails(MPI.ERR_SIZE, win::getBuffer);
          win.free();
        });
  }

  @Test
  void aDetachedOrClosedBufferIsOutOfReach() {
    ApiJob.run(
        2,
        world -> {
          Win win = new Win(MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          IntBuffer detached = MPI.newIntBuffer(4);
          int[] kept = new int[4];
          long[] starts = new long[3];
          win.attach(detached, 4);
          assertFails(MPI.ERR_RMA_ATTACH, () -> win.attach(detached, 4));
          starts[0] = win.getAddress(detached);
          win.detach(detached);
          assertFails(MPI.ERR_BASE, () -> win.detach(detached));
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment closed = arena.allocate(16);
            win.attach(closed, 16);
            starts[1] = win.getAddress(closed);
            win.detach(closed);
          }
          win.attach(kept, 4);
          starts[2] = win.getAddress(kept);
          world.barrier();
          int other = 1 - world.getRank();
          for (long start : new long[] {starts[0], starts[1]}) {
            win.fence(0);
            win.put(new int[] {1}, 1, MPI.INT, other, start, 1, MPI.INT);
            win.accumulate(new int[] {3}, 1, MPI.INT, other, starts[2] + 4, 1, MPI.INT, MPI.SUM);
            assertFails(MPI.ERR_RMA_RANGE, () -> win.fence(0));
          }
          win.free();
          assertThat(kept).containsExactly(0, 6, 0, 0);
          assertThat(detached.get(0)).isZero();
        });
  }

  @Test
  void paddedPairsAndDoublesAreCombinedWhole() {
    int count = 3_000;
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          Win win = Win.allocate(16L * count, 8, MPI.INFO_NULL, world);
          ByteBuffer pairs = MPI.newByteBuffer(8 * count);
          double[] halves = new double[count];
          for (int i = 0; i < count; i++) {
            pairs.putShort(8 * i, (short) ((i + rank) % 3 + 1)).putInt(8 * i + 4, rank);
            halves[i] = i + 0.5;
          }
          win.fence(0);
          win.accumulate(pairs, count, MPI.SHORT_INT, 0, 0, count, MPI.SHORT_INT, MPI.MAXLOC);
          win.accumulate(halves, count, MPI.DOUBLE, 0, count, count, MPI.DOUBLE, MPI.SUM);
          win.fence(0);
          ByteBuffer part = win.getBuffer();
          for (int i = 0; rank == 0 && i < count; i++) {
            assertThat(part.getLong(8 * i)).isEqualTo((2L - i % 3) << 32 | 3);
            assertThat(part.getDouble(8 * (count + i))).isEqualTo(3 * i + 1.5);
          }
          win.free();
        });
  }

  @Test
  void testSaysWhetherEveryOriginHasCompleted() {
    ApiJob.run(
        2,
        world -> {
          IntWindow window = IntWindow.open(Kind.ALLOCATED, 1, world);
          Win win = window.win();
          Group other = world.getGroup().excl(new int[] {world.getRank()});
          if (world.getRank() == 0) {
            win.start(other, 0);
            world.barrier();
            window.put(1, 0, 9);
            world.barrier();
            win.complete();
          } else {
            world.barrier();
            window.part().put(0, 1);
            win.post(other, 0);
            assertThat(win.test()).isFalse();
            world.barrier();
            while (!win.test()) {
              Thread.onSpinWait();
            }
            assertThat(window.contents()).containsExactly(9);
          }
          win.free();
        });
  }

  /** With no eager messages, and far more batches than may be under way. */
  @Test
  void threadsShareAWindow() {
    int ints = 300_000;
    ApiJob.run(
        ThreadJob.spread(2).with("EAGER_LIMIT", "0"),
        MPI.THREAD_MULTIPLE,
        world -> {
          IntWindow window = IntWindow.open(Kind.ARRAY, 3 * ints + 1, world);
          int other = 1 - world.getRank();
          window.win().lockAll(0);
          List<Future<?>> threads = new ArrayList<>();
          try (ExecutorService pool = Executors.newFixedThreadPool(3)) {
            for (int first : new int[] {0, ints, 2 * ints}) {
              Runnable work =
                  () -> {
                    window.put(other, first + 1, IntStream.range(first, first + ints).toArray());
                    window.fetch(other, 0, MPI.SUM, -1);
                  };
              threads.add(pool.submit(work));
            }
          }
          for (Future<?> thread : threads) {
            thread.get();
          }
          window.win().unlockAll();
          window.win().free();
          int[] expected = IntStream.range(-1, 3 * ints).toArray();
          expected[0] = -3;
          assertThat(Arrays.mismatch(window.contents(), expected)).isEqualTo(-1);
        });
  }

  @Test
  void aRankHasAThreadOnlyWhileOthersNeedItToReachAWindow() {
    ApiJob.run(
        2,
        world -> {
          Progress progress = world.state().progress;
          Win mapped = Win.allocate(8, 1, MPI.INFO_NULL, world);
          assertThat(progress.async().hasThread()).isFalse();
          // Made and freed inside another call, as an error handler or a callback might.
          Win first = world.call(() -> new Win(MPI.INFO_NULL, world));
          Win second = new Win(MPI.INFO_NULL, world);
          first.free();
          assertThat(progress.async().hasThread()).isTrue();
          world.run(second::free);
          assertThat(progress.async().hasThread()).isFalse();
          mapped.free();
          new Win(new int[1], 1, 1, MPI.INFO_NULL, world);
          world.state().finish();
          assertThat(progress.async().hasThread()).isFalse();
        });
  }

  @Test
  void aWindowKeepsItsNameHintsAttributesAndHandler() {
    ApiJob.run(
        1,
        world -> {
          List<Object> seen = new ArrayList<>();
          Info info = new Info();
          info.set("no_locks", "false");
          DoubleBuffer base = MPI.newDoubleBuffer(10);
          Win win = new Win(base, 6, 2, info, world);
          assertThat(
                  Stream.of(
                          MPI.WIN_BASE,
                          MPI.WIN_SIZE,
                          MPI.WIN_DISP_UNIT,
                          MPI.WIN_CREATE_FLAVOR,
                          MPI.WIN_MODEL)
                      .map(win::getAttr))
              .containsExactly(
                  MemorySegment.ofBuffer(base).address(),
                  48,
                  16,
                  MPI.WIN_FLAVOR_CREATE,
                  MPI.WIN_UNIFIED);
          assertThat(Group.compare(win.getGroup(), world.getGroup())).isEqualTo(MPI.IDENT);
          assertThat(win.getName()).isEmpty();
          win.setName("halo");
          assertThat(win.getName()).isEqualTo("halo");
          Info more = new Info();
          more.set("same_size", "true");
          win.setInfo(more);
          assertThat(Stream.of("no_locks", "same_size").map(win.getInfo()::get))
              .containsExactly("false", "true");

          assertThat(win.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
          Errhandler handler =
              Errhandler.createForWindows(
                  (window, error) -> seen.add(List.of(window, error.getErrorClass())));
          win.setErrhandler(handler);
          win.callErrhandler(MPI.ERR_OTHER);
          assertFails(MPI.ERR_RMA_SYNC, win::complete);
          assertThat(seen)
              .containsExactly(List.of(win, MPI.ERR_OTHER), List.of(win, MPI.ERR_RMA_SYNC));
          assertFails(MPI.ERR_ARG, () -> world.setErrhandler(handler));
          win.setErrhandler(MPI.ERRORS_RETURN);
          assertFails(MPI.ERR_ARG, () -> win.setErrhandler(Errhandler.create((_, _) -> {})));

          seen.clear();
          int key =
              Win.createKeyval(
                  new AttributeCallbacks<>() {
                    @Override
                    public void delete(Win handle, int keyval, Object value) {
                      seen.add(value + " of " + handle.getName());
                    }
                  });
          win.setAttr(key, "one");
          assertThat(win.getAttr(key)).isEqualTo("one");
          win.deleteAttr(key);
          assertThat(win.getAttr(key)).isNull();
          win.setAttr(key, "two");
          Win.freeKeyval(key);
          assertFails(MPI.ERR_KEYVAL, () -> win.setAttr(MPI.WIN_SIZE, 1));
          assertFails(MPI.ERR_KEYVAL, () -> win.getAttr(Comm.createKeyval()));
          win.free();
          assertThat(seen).containsExactly("one of halo", "two of halo");
          assertThat(win.isNull()).isTrue();
          assertFails(MPI.ERR_WIN, () -> win.fence(0));
        });
  }
}
