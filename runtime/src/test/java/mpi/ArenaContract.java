package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** An arena cannot be closed while an operation may touch it, and can at any other time. */
abstract class ArenaContract {
  /** Past every eager limit, and long enough for a single copy and for RDMA. */
  private static final int LONG = 1 << 20;

  private static final List<Supplier<Arena>> ARENAS = List.of(Arena::ofConfined, Arena::ofShared);

  /** Of two ranks. */
  abstract ThreadJob job();

  @Test
  void bothEndsOfAMessageHoldTheirArenasUntilItHasMoved() {
    run(
        world -> {
          for (Supplier<Arena> kind : ARENAS) {
            for (int bytes : new int[] {8, LONG}) {
              for (boolean asBuffer : new boolean[] {false, true}) {
                Arena arena = kind.get();
                MemorySegment memory = arena.allocate(bytes);
                Object buffer = asBuffer ? memory.asByteBuffer().slice() : memory;
                if (world.getRank() == 0) {
                  memory.fill((byte) 7);
                  Request send = world.isSend(buffer, bytes, MPI.BYTE, 1, 0);
                  assertHeld(arena);
                  world.barrier();
                  send.waitFor();
                  world.barrier();
                  world.send(buffer, bytes, MPI.BYTE, 1, 1);
                } else {
                  world.barrier();
                  world.recv(buffer, bytes, MPI.BYTE, 0, 0);
                  assertSevens(memory.toArray(JAVA_BYTE));
                  Request receive = world.iRecv(buffer, bytes, MPI.BYTE, 0, 1);
                  assertHeld(arena);
                  world.barrier();
                  receive.waitFor();
                }
                arena.close();
              }
            }
          }
        });
  }

  @Test
  void aFreedSendOutlivesItsArena() {
    run(
        world -> {
          for (int round = 0; round < 12; round++) {
            int bytes = round % 3 == 2 ? 8 : LONG;
            if (world.getRank() == 0) {
              try (Arena arena = ARENAS.get(round % 2).get()) {
                MemorySegment memory = arena.allocate(bytes).fill((byte) 7);
                Request send = world.isSend(memory, bytes, MPI.BYTE, 1, round);
                world.barrier();
                send.free();
                memory.fill((byte) 0x55);
              }
              world.barrier();
            } else {
              MemorySegment into = Arena.ofAuto().allocate(bytes);
              receiveAroundTwoBarriers(world, into, round);
              assertSevens(into.toArray(JAVA_BYTE));
            }
          }
        });
  }

  /** When the send is freed, its RTS is waiting, or taken by a matched probe, or matched. */
  private static void receiveAroundTwoBarriers(Intracomm world, MemorySegment into, int tag) {
    Message message = new Message();
    if (tag / 4 == 1) {
      message.mProbe(0, tag, world);
    }
    Request early = tag / 4 == 2 ? world.iRecv(into, into.byteSize(), MPI.BYTE, 0, tag) : null;
    world.barrier();
    world.barrier();
    if (early != null) {
      early.waitFor();
    } else if (message.isNull()) {
      world.recv(into, into.byteSize(), MPI.BYTE, 0, tag);
    } else {
      message.mRecv(into, into.byteSize(), MPI.BYTE);
    }
  }

  @Test
  void aFreedSendNeedNotHaveLeftYet() {
    run(
        world -> {
          if (world.getRank() == 0) {
            try (Arena arena = Arena.ofConfined()) {
              MemorySegment memory = arena.allocate(LONG).fill((byte) 7);
              world.iSend(memory, LONG, MPI.BYTE, 1, 0).free();
              memory.fill((byte) 0x55);
            }
          }
          world.barrier();
          if (world.getRank() == 1) {
            byte[] got = new byte[LONG];
            world.recv(got, LONG, MPI.BYTE, 0, 0);
            assertSevens(got);
          }
        });
  }

  @Test
  void aCollectiveHoldsBothItsBuffersWhileItRuns() {
    run(
        world -> {
          int[] counts = {1, 1};
          int[] places = {0, 1};
          for (int form = 0; form < 3; form++) {
            Arena read = Arena.ofConfined();
            Arena written = Arena.ofShared();
            MemorySegment in = read.allocateFrom(JAVA_INT, 3, 3);
            MemorySegment out = written.allocate(JAVA_INT, 2);
            Prequest persistent = world.allReduceInit(in, out, 2, MPI.INT, MPI.SUM);
            if (world.getRank() == 1) {
              world.recv(null, 0, MPI.BYTE, 0, 0);
            }
            Request request = persistent;
            switch (form) {
              case 0 -> persistent.start();
              case 1 -> request = world.iAllReduce(in, out, 2, MPI.INT, MPI.SUM);
              default ->
                  request =
                      world.iAllToAllv(in, counts, places, MPI.INT, out, counts, places, MPI.INT);
            }
            if (world.getRank() == 0) {
              assertHeld(read);
              assertHeld(written);
              world.send(null, 0, MPI.BYTE, 1, 0);
            }
            request.waitFor();
            assertThat(out.toArray(JAVA_INT)).containsOnly(form == 2 ? 3 : 6);
            read.close();
            written.close();
            persistent.free();
          }
        });
  }

  @Test
  void aWindowHoldsItsMemoryUntilItIsFreed() {
    run(
        world -> {
          for (Supplier<Arena> kind : ARENAS) {
            Arena arena = kind.get();
            MemorySegment memory = arena.allocate(LONG).fill((byte) 7);
            Win win = new Win(memory, LONG, 1, MPI.INFO_NULL, world);
            assertHeld(arena);
            try (Arena origin = kind.get()) {
              MemorySegment got = origin.allocate(LONG);
              win.fence(0);
              win.get(got, LONG, MPI.BYTE, 1 - world.getRank(), 0, LONG, MPI.BYTE);
              win.fence(0);
              assertSevens(got.toArray(JAVA_BYTE));
            }
            win.free();
            arena.close();
          }
        });
  }

  @Test
  void aGetHoldsItsBufferUntilTheAnswerHasCome() {
    run(
        world -> {
          MemorySegment part = Arena.ofAuto().allocate(1024).fill((byte) 7);
          Win win = new Win(part, 1024, 1, MPI.INFO_NULL, world);
          win.fence(0);
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment got = arena.allocate(1024);
            // Under the lock, the window's thread cannot take the answer.
            world.run(
                () -> {
                  win.get(got, 1024, MPI.BYTE, 1 - world.getRank(), 0, 1024, MPI.BYTE);
                  assertHeld(arena);
                });
            win.fence(0);
            assertSevens(got.toArray(JAVA_BYTE));
          }
          win.free();
        });
  }

  @Test
  void aDynamicWindowHoldsWhatIsAttached() {
    run(
        world -> {
          Win win = new Win(MPI.INFO_NULL, world);
          Arena detached = Arena.ofConfined();
          Arena left = Arena.ofConfined();
          Object buffer = detached.allocate(8).asByteBuffer().order(ByteOrder.nativeOrder());
          win.attach(buffer, 8);
          win.attach(left.allocate(8), 8);
          assertHeld(detached);
          win.detach(buffer);
          detached.close();
          assertHeld(left);
          win.free();
          left.close();
        });
  }

  @Test
  void finalizeEndsEveryHold() {
    run(
        world -> {
          Arena arena = Arena.ofConfined();
          world.iRecv(arena.allocate(8), 8, MPI.BYTE, MPI.ANY_SOURCE, 0).free();
          Win unfreed = new Win(arena.allocate(8), 8, 1, MPI.INFO_NULL, world);
          assertThat(unfreed.isNull()).isFalse();
          assertHeld(arena);
          world.state().finish();
          arena.close();
        });
  }

  @Test
  void anOperationThatFailsOrIsCancelledEndsItsHold() {
    run(
        world -> {
          int other = 1 - world.getRank();
          try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(LONG);
            Request cancelled = world.iRecv(memory, 8, MPI.BYTE, other, 9);
            cancelled.cancel();
            cancelled.waitFor();
            Request send = world.iSend(memory, LONG, MPI.BYTE, other, 0);
            assertFails(
                MPI.ERR_TRUNCATE, () -> world.recv(arena.allocate(8), 8, MPI.BYTE, other, 0));
            send.waitFor();
            assertFails(MPI.ERR_BUFFER, () -> world.bSend(memory, LONG, MPI.BYTE, other, 0));
            assertFails(
                MPI.ERR_TAG,
                () -> world.sendRecv(memory, 1, MPI.BYTE, 0, -5, memory, 1, MPI.BYTE, 0, 0));
          }
        });
  }

  private void run(Body<Intracomm> body) {
    ApiJob.run(job(), MPI.THREAD_SINGLE, body);
  }

  static void assertHeld(Arena arena) {
    assertThatIllegalStateException().isThrownBy(arena::close);
    assertThat(arena.scope().isAlive()).isTrue();
  }

  private static void assertSevens(byte[] bytes) {
    byte[] sevens = new byte[bytes.length];
    Arrays.fill(sevens, (byte) 7);
    assertThat(Arrays.mismatch(bytes, sevens)).as("the first wrong byte").isEqualTo(-1);
  }
}
