package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static mpi.ApiJob.assertFails;
import static mpi.ArenaContract.assertHeld;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The part of {@link ArenaContract} that is the same on every transport. */
class ArenaTest {
  @TempDir Path folder;

  @Test
  void aCollectiveWriteHoldsItsBufferUntilTheFileHasIt() {
    ApiJob.run(
        2,
        world -> {
          File file = new File(world, folder + "/data", MPI.MODE_CREATE | MPI.MODE_RDWR);
          if (world.getRank() == 1) {
            world.recv(null, 0, MPI.BYTE, 0, 0);
          }
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment mine = arena.allocateFrom(JAVA_INT, 5 + world.getRank());
            Request write = file.iWriteAtAll(4L * world.getRank(), mine, 1, MPI.INT);
            if (world.getRank() == 0) {
              assertHeld(arena);
              world.send(null, 0, MPI.BYTE, 1, 0);
            }
            write.waitFor();
          }
          file.sync();
          int[] both = new int[2];
          file.readAt(0, both, 2, MPI.INT);
          assertThat(both).containsExactly(5, 6);
          file.close();
        });
  }

  /** An unmapped file faults at once, where freed memory might only hold other bytes. */
  @Test
  void anotherThreadCannotUnmapAFileUnderACall() {
    int bytes = 16 << 20;
    ApiJob.run(
        1,
        world -> {
          File file = new File(world, folder + "/out", MPI.MODE_CREATE | MPI.MODE_RDWR);
          byte[] other = new byte[bytes];
          Checkpoint checkpoint = Checkpoint.open(world, folder.resolve("saved"));
          Win win = Win.allocate(bytes, 1, MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          win.lockAll(0);
          try (FileChannel mapped = FileChannel.open(folder.resolve("in"), CREATE, READ, WRITE)) {
            race(mapped, bytes, it -> world.pack(it, bytes, MPI.BYTE, other, 0));
            race(mapped, bytes, it -> Comm.reduceLocal(other, it, bytes, MPI.BYTE, MPI.BOR));
            race(mapped, bytes, it -> world.allReduce(other, it, bytes, MPI.BYTE, MPI.BOR));
            race(
                mapped,
                bytes,
                it -> world.sendRecv(it, bytes, MPI.BYTE, 0, 0, other, bytes, MPI.BYTE, 0, 0));
            race(mapped, bytes, it -> win.put(it, bytes, MPI.BYTE, 0, 0, bytes, MPI.BYTE));
            race(mapped, bytes, it -> file.writeAt(0, it, bytes, MPI.BYTE));
            race(mapped, bytes, it -> checkpoint.register("state", it).save());
          }
          win.unlockAll();
          win.free();
          file.close();
        });
  }

  /** Repeats a call until another thread has closed its buffer, which must give ERR_BUFFER. */
  private static void race(FileChannel file, int bytes, Consumer<MemorySegment> call)
      throws Exception {
    Arena arena = Arena.ofShared();
    MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
    call.accept(memory);
    CompletableFuture<Void> closer =
        CompletableFuture.runAsync(
            () -> closeWhenFree(arena), CompletableFuture.delayedExecutor(3, MILLISECONDS));
    assertFails(
        MPI.ERR_BUFFER,
        () -> {
          while (!closer.isCompletedExceptionally()) {
            call.accept(memory);
            LockSupport.parkNanos(20_000);
          }
        });
    closer.join();
  }

  private static void closeWhenFree(Arena arena) {
    while (arena.scope().isAlive()) {
      try {
        arena.close();
      } catch (IllegalStateException held) {
        Thread.onSpinWait();
      }
    }
  }

  @Test
  void aConfinedArenaServesOnlyItsOwnThread() {
    ApiJob.run(
        ThreadJob.of(1),
        MPI.THREAD_MULTIPLE,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(4);
            Request receive = world.iRecv(memory, 1, MPI.INT, 0, 0);
            CompletableFuture.runAsync(
                    () -> {
                      assertThat(
                              assertFails(
                                  MPI.ERR_BUFFER, () -> world.send(memory, 1, MPI.INT, 0, 0)))
                          .hasMessageContaining("Arena.ofShared");
                      world.send(new int[] {7}, 1, MPI.INT, 0, 0);
                      receive.waitFor();
                    })
                .join();
            assertThat(memory.get(JAVA_INT, 0)).isEqualTo(7);
          }
        });
  }

  @Test
  void aWindowsOwnMemoryIsNotFreedUnderAnOperation() {
    ApiJob.run(
        1,
        world -> {
          Win win = Win.allocate(4, 1, MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          MemorySegment memory = win.getSegment();
          Request receive = world.iRecv(memory, 1, MPI.INT, 0, 0);
          assertFails(MPI.ERR_BUFFER, win::free);
          world.send(new int[] {7}, 1, MPI.INT, 0, 0);
          receive.waitFor();
          assertThat(memory.get(JAVA_INT, 0)).isEqualTo(7);
        });
  }
}
