package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.Test;

class CancelledSendTest {
  /** Long enough for its receiver to be given the address of its buffer. */
  private static final int LONG = 1 << 20;

  /** A matched probe makes the cancel fail, and the receive comes only after the free returns. */
  @Test
  void aSendToTheRankItselfIsCancelledAtOnce() {
    ApiJob.run(
        1,
        world -> {
          Request send = world.isSend(new int[1], 1, MPI.INT, 0, 0);
          send.cancel();
          assertThat(send.getStatus()).isNotNull().matches(Status::isCancelled);
          send.free();
        });
  }

  @Test
  void freeingItDoesNotWaitForTheReceiveOfAMatchedProbe() {
    ApiJob.run(
        2,
        world -> {
          if (world.getRank() == 0) {
            try (Arena arena = Arena.ofConfined()) {
              MemorySegment memory = arena.allocate(LONG).fill((byte) 7);
              world.barrier();
              Request send = world.iSend(memory, LONG, MPI.BYTE, 1, 0);
              world.barrier();
              send.cancel();
              send.free();
              memory.fill((byte) 0x55);
            }
            world.barrier();
          } else {
            Message message = new Message();
            world.barrier();
            message.mProbe(0, 0, world);
            world.barrier();
            world.barrier();
            MemorySegment into = Arena.ofAuto().allocate(LONG);
            message.mRecv(into, LONG, MPI.BYTE);
            assertThat(into.toArray(ValueLayout.JAVA_BYTE)).containsOnly(7);
          }
        });
  }
}
