package mpi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Pointer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** Buffers that are given by address: {@link MPI#BOTTOM}, and C's pointers. */
class AddressesTest {
  @Test
  void bottomReachesSeparateBuffersThroughTheirAddresses() {
    ApiJob.run(
        2,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocateFrom(JAVA_INT, 7 + world.getRank());
            MemorySegment values = arena.allocateFrom(JAVA_DOUBLE, 1.5, world.getRank());
            Datatype both =
                Datatype.createStruct(
                    new int[] {2, 1},
                    new long[] {MPI.getAddress(values), MPI.getAddress(id)},
                    new Datatype[] {MPI.DOUBLE, MPI.INT});
            both.commit();
            int peer = 1 - world.getRank();
            world.sendRecvReplace(MPI.BOTTOM, 1, both, peer, 0, peer, 0);
            assertThat(id.get(JAVA_INT, 0)).isEqualTo(7 + peer);
            world.bcast(MPI.BOTTOM, 1, both, 0);
            assertThat(values.toArray(JAVA_DOUBLE)).containsExactly(1.5, 1);
          }
        });
  }

  @Test
  void dataInMemoryThatCannotBeReadIsRefused() {
    ApiJob.run(
        1,
        world -> {
          long nowhere = Pointer.LOWEST_ADDRESS;
          Pointer pointer = new Pointer().setUnreadable(nowhere);
          assertThat(assertFails(MPI.ERR_BUFFER, () -> world.send(pointer, 1, MPI.INT, 0, 0)))
              .hasMessageContaining("GPU");
          world.bcast(pointer, 0, MPI.INT, 0);
          try (Arena arena = Arena.ofConfined()) {
            long[] displacements = {arena.allocateFrom(JAVA_INT, 7).address() - nowhere};
            Datatype away = Datatype.createHIndexed(new int[] {1}, displacements, MPI.INT);
            away.commit();
            int[] received = {0};
            world.sendRecv(pointer, 1, away, 0, 0, received, 1, MPI.INT, 0, 0);
            assertThat(received).containsExactly(7);
          }
        });
  }

  @Test
  void aPointerMayBeReusedWhileItsCallsRunAndReachesBackwards() {
    ApiJob.run(
        1,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment from = arena.allocateFrom(JAVA_INT, 1, 2, 3);
            MemorySegment to = arena.allocate(JAVA_INT, 3);
            Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT);
            backwards.commit();
            Pointer pointer = new Pointer();
            Request receive = world.iRecv(pointer.set(to.address()), 3, MPI.INT, 0, 0);
            world.send(pointer.set(from.address() + 8), 1, backwards, 0, 0);
            receive.waitFor();
            assertThat(to.toArray(JAVA_INT)).containsExactly(3, 2, 1);
          }
        });
  }

  @Test
  void aDynamicWindowHasAPointerAtItsAddress() {
    ApiJob.run(
        2,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(JAVA_INT, 3);
            Pointer pointer = new Pointer();
            Win window = new Win(MPI.INFO_NULL, world);
            window.setErrhandler(MPI.ERRORS_RETURN);
            window.attach(pointer.set(memory.address()), 12);
            assertFails(
                MPI.ERR_RMA_ATTACH, () -> window.attach(pointer.set(memory.address() + 8), 4));
            long[] addresses = new long[2];
            world.allGather(new long[] {memory.address()}, 1, MPI.LONG, addresses, 1, MPI.LONG);
            int peer = 1 - world.getRank();
            Datatype ends = Datatype.createVector(2, 1, 2, MPI.INT);
            ends.commit();
            window.fence(0);
            window.put(new int[] {5, 6}, 2, MPI.INT, peer, addresses[peer], 1, ends);
            window.fence(0);
            assertThat(memory.toArray(JAVA_INT)).containsExactly(5, 0, 6);
            window.detach(pointer.set(memory.address()));
            assertFails(MPI.ERR_BASE, () -> window.detach(pointer));
            assertFails(MPI.ERR_RMA_FLAVOR, () -> window.sharedQuery(0));
            window.free();
          }
        });
  }

  @Test
  void aPodsRanksCanQueryAnAllocatedWindow() {
    ApiJob.run(
        2,
        world -> {
          Win window = Win.allocate(4, 1, MPI.INFO_NULL, world);
          window.getSegment().set(JAVA_INT, 0, 10 + world.getRank());
          window.fence(0);
          assertThat(window.sharedQuery(1).segment().toArray(JAVA_INT)).containsExactly(11);
          window.free();
        });
  }

  @Test
  void anAccessMaySpanSeveralPointersButNoGap() {
    ApiJob.run(
        2,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(JAVA_INT, 4);
            Win window = new Win(MPI.INFO_NULL, world);
            window.setErrhandler(MPI.ERRORS_RETURN);
            for (int at : new int[] {0, 4, 12}) {
              window.attach(new Pointer().set(memory.address() + at), 4);
            }
            long[] base = {memory.address()};
            world.bcast(base, 1, MPI.LONG, 0);
            Datatype around = Datatype.createIndexed(new int[] {2, 1}, new int[] {0, 3}, MPI.INT);
            around.commit();
            window.lockAll(0);
            window.accumulate(new int[] {1, 2, 3}, 3, MPI.INT, 0, base[0], 1, around, MPI.SUM);
            assertFails(
                MPI.ERR_RMA_RANGE,
                () -> {
                  window.put(new int[4], 4, MPI.INT, 0, base[0], 4, MPI.INT);
                  window.flush(0);
                });
            window.unlockAll();
            window.free();
            if (world.getRank() == 0) {
              assertThat(memory.toArray(JAVA_INT)).containsExactly(2, 4, 0, 6);
            }
          }
        });
  }

  @Test
  void anEmptyPartHasNoAddressUnlessPartsAreContiguous() {
    ApiJob.run(
        2,
        world -> {
          Info apart = new Info();
          apart.set("alloc_shared_noncontig", "true");
          Win spaced = Win.allocateShared(8L * world.getRank(), 1, apart, world);
          assertThat(spaced.sharedQuery(0).segment().address()).isZero();
          assertThat(spaced.getAttr(MPI.WIN_BASE)).isEqualTo(spaced.getSegment().address());
          spaced.free();
          Win joined = Win.allocateShared(8L * world.getRank(), 1, MPI.INFO_NULL, world);
          assertThat(joined.sharedQuery(0).segment().address())
              .isEqualTo(joined.sharedQuery(1).segment().address());
          joined.free();
        });
  }

  @Test
  void bottomIsRefusedWithRelativeDisplacementsAndAnArrayHasNoAddress() {
    ApiJob.run(
        1,
        world -> {
          world.send(MPI.BOTTOM, 0, MPI.INT, MPI.PROC_NULL, 0);
          assertFails(MPI.ERR_BUFFER, () -> world.send(MPI.BOTTOM, 1, MPI.INT, 0, 0));
          assertFails(MPI.ERR_BUFFER, () -> MPI.getAddress(new int[1]));
        });
  }
}
