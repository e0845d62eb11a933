package dev.rankwire.benchmarks.operations;

import java.util.Objects;
import java.util.function.IntConsumer;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import org.jspecify.annotations.Nullable;

/** Rank 1 accesses rank 0's window, while rank 0 waits in a collective. */
final class WindowCases {
  private static final int ORIGIN = 1;
  private static final int TARGET = 0;

  private final Intracomm world = MPI.COMM_WORLD;
  private final Cases c;
  private final Group peer;

  /** Over TCP no window is allocated, because Open MPI would put it in shared memory even there. */
  private final boolean shared;

  private @Nullable Win window;
  private Datatype everyOther = MPI.BYTE;

  WindowCases(Cases cases, boolean shared) {
    c = cases;
    this.shared = shared;
    peer = world.getGroup().excl(new int[] {c.rank});
  }

  void windows() {
    c.around(() -> open(false, true), () -> close(true));
    c.eachSize("put, program's memory", flushed(this::put));
    c.eachSize("get, program's memory", flushed(this::get));
    c.around(() -> open(shared, true), () -> close(true));
    c.eachSize("put", flushed(this::put));
    c.eachSize("get", flushed(this::get));
    c.eachSize(
        "strided put",
        flushed(() -> window().put(c.out, c.count, c.type, TARGET, 0, 1, everyOther)));
    c.eachSize(
        "accumulate",
        flushed(
            () ->
                window().accumulate(c.out, c.count, c.type, TARGET, 0, c.count, c.type, MPI.SUM)));
    c.oneSize(
        "fetch-and-op",
        8,
        flushed(() -> window().fetchAndOp(c.out, c.in, c.type, TARGET, 0, MPI.SUM)));
    c.oneSize(
        "compare-and-swap",
        8,
        flushed(() -> window().compareAndSwap(c.out, c.other, c.in, c.type, TARGET, 0)));
    c.around(() -> open(shared, false), () -> close(false));
    c.oneSize("lock, put, unlock", 8, _ -> putUnderLock());
    c.oneSize("put between fences", 8, _ -> putBetweenFences());
    c.oneSize("start, put, complete", 8, _ -> putAfterStart());
    c.alone();
    c.oneSize("allocate and free", 8, _ -> Win.allocate(8, 8, MPI.INFO_NULL, world).free());
  }

  private Win window() {
    return Objects.requireNonNull(window);
  }

  private IntConsumer flushed(Runnable access) {
    return _ -> {
      if (c.rank == ORIGIN) {
        access.run();
        window().flush(TARGET);
      }
    };
  }

  private void put() {
    window().put(c.out, c.count, c.type, TARGET, 0, c.count, c.type);
  }

  private void get() {
    window().get(c.in, c.count, c.type, TARGET, 0, c.count, c.type);
  }

  private void putUnderLock() {
    if (c.rank == ORIGIN) {
      window().lock(MPI.LOCK_EXCLUSIVE, TARGET, 0);
      put();
      window().unlock(TARGET);
    }
  }

  private void putBetweenFences() {
    window().fence(0);
    if (c.rank == ORIGIN) {
      put();
    }
    window().fence(MPI.MODE_NOSUCCEED);
  }

  private void putAfterStart() {
    if (c.rank == ORIGIN) {
      window().start(peer, 0);
      put();
      window().complete();
    } else {
      window().post(peer, 0);
      window().waitFor();
    }
  }

  private void open(boolean allocated, boolean locked) {
    int items = 2 * c.count;
    int bytes = items * Long.BYTES;
    if (allocated) {
      window = Win.allocate(bytes, Long.BYTES, MPI.INFO_NULL, world);
    } else if (c.direct) {
      window = new Win(MPI.newByteBuffer(bytes), bytes, Long.BYTES, MPI.INFO_NULL, world);
    } else {
      window = new Win(Buffers.filled(false, c.type, bytes, 0), items, 1, MPI.INFO_NULL, world);
    }
    window.lock(MPI.LOCK_EXCLUSIVE, c.rank, 0);
    window.put(c.other, items, c.type, c.rank, 0, items, c.type);
    window.unlock(c.rank);
    world.barrier();
    if (locked) {
      window.lockAll(0);
    }
    everyOther = Datatype.createVector(c.count, 1, 2, c.type);
    everyOther.commit();
  }

  private void close(boolean locked) {
    if (locked) {
      window().unlockAll();
    }
    world.barrier();
    window().lock(MPI.LOCK_SHARED, TARGET, 0);
    window().get(c.other, 2L * c.count, c.type, TARGET, 0, 2L * c.count, c.type);
    window().unlock(TARGET);
    window().free();
    everyOther.free();
  }
}
