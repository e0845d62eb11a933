package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What Open MPI's bindings let a program do, although a stricter library might refuse it. */
class OpenMpiProgramsTest {
  @Test
  void anyArrayMovesAsBytesWithinItsLength() {
    ApiJob.run(
        1,
        world -> {
          for (Object from :
              List.of(
                  new boolean[] {true, false, true, true, false, true, true, true},
                  new char[] {1, 2, 3, 4},
                  new short[] {1, -2, 3, 4},
                  new int[] {0x01020304, -7},
                  new float[] {1.5f, -7},
                  new long[] {-7},
                  new double[] {1.5})) {
            Object to = Array.newInstance(from.getClass().componentType(), Array.getLength(from));
            Status status = world.sendRecv(from, 8, MPI.BYTE, 0, 0, to, 8, MPI.BYTE, 0, 0);
            assertThat(status.getCount(MPI.BYTE)).isEqualTo(8);
            assertThat(to).isEqualTo(from);
            assertFails(MPI.ERR_BUFFER, () -> world.send(from, 9, MPI.BYTE, 0, 0));
            assertFails(MPI.ERR_BUFFER, () -> world.iRecv(to, 9, MPI.BYTE, 0, 0));
          }
        });
  }

  @Test
  void bytesMayEndInsideAnElementAndBeReduced() {
    ApiJob.run(
        2,
        world -> {
          for (int length : new int[] {2, 50_000}) {
            int[] bits = new int[length];
            bits[0] = 0x01010101 << world.getRank();
            bits[length - 1] = world.getRank() == 0 ? -1 : 0;
            world.allReduce(bits, 4 * length - 1, MPI.BYTE, MPI.BOR);
            assertThat(bits[0]).isEqualTo(0x03030303);
            assertThat(Integer.bitCount(bits[length - 1]))
                .isEqualTo(world.getRank() == 0 ? 32 : 24);
          }
        });
  }

  @Test
  void aDatatypeReachesBackFromASliceToTheStartOfItsBufferAndNoFurther() {
    Datatype reversed = Datatype.createVector(4, 1, -1, MPI.INT);
    reversed.commit();
    MemorySegment tail = Arena.ofAuto().allocate(JAVA_INT, 8).asSlice(16);
    ApiJob.run(
        1,
        world -> {
          for (IntBuffer row :
              List.of(
                  IntBuffer.allocate(4),
                  MPI.newIntBuffer(4),
                  MPI.newIntBuffer(100),
                  MPI.newIntBuffer(1 << 20),
                  ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder()).asIntBuffer(),
                  tail.asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer())) {
            int[] got = new int[4];
            IntBuffer last = MPI.slice(MPI.slice(row, 1), 2);
            world.sendRecv(new int[] {1, 2, 3, 4}, 4, MPI.INT, 0, 0, last, 1, reversed, 0, 0);
            assertThat(row.slice(0, 4)).isEqualTo(IntBuffer.wrap(new int[] {4, 3, 2, 1}));
            world.sendRecv(last, 1, reversed, 0, 0, got, 4, MPI.INT, 0, 0);
            assertThat(got).containsExactly(1, 2, 3, 4);
            assertFails(MPI.ERR_BUFFER, () -> world.send(MPI.slice(row, 2), 1, reversed, 0, 0));
            assertFails(MPI.ERR_BUFFER, () -> world.iRecv(row, 1, reversed, 0, 0));
          }
          assertFails(MPI.ERR_BUFFER, () -> world.send(new int[4], 1, reversed, 0, 0));
          assertFails(MPI.ERR_BUFFER, () -> world.send(tail, 1, reversed, 0, 0));
        });
  }

  @Test
  void aShortBufferedSendNeedsNoRoomInTheAttachedBuffer() {
    ApiJob.run(
        2,
        world -> {
          int other = 1 - world.getRank();
          int[] data = new int[64];
          for (int round = 0; round < 2; round++) {
            data[63] = 10 * round + world.getRank();
            world.bSend(data, 64, MPI.INT, other, 0);
            world.recv(data, 64, MPI.INT, other, 0);
            assertThat(data[63]).isEqualTo(10 * round + other);
            if (round == 0) {
              world.run(() -> world.state().bufferedSends().attach(new byte[1]));
            }
          }
        });
  }

  @Test
  void shortBufferedSendsThatNobodyReceivesComeToALimit() {
    ApiJob.run(
        1,
        world -> {
          byte[] data = new byte[256];
          int[] sent = {0};
          MPIException full =
              assertFails(
                  MPI.ERR_BUFFER,
                  () -> {
                    for (; sent[0] < 1_000_000; sent[0]++) {
                      world.bSend(data, 256, MPI.BYTE, 0, 0);
                    }
                  });
          assertThat(full).hasMessageContaining("MPI.attachBuffer");
          assertThat(sent[0]).isGreaterThanOrEqualTo((1 << 20) / (256 + MPI.BSEND_OVERHEAD));
          for (int i = 0; i < sent[0]; i++) {
            world.recv(data, 256, MPI.BYTE, 0, 0);
          }
          world.bSend(data, 256, MPI.BYTE, 0, 0);
          assertThat(world.recv(data, 256, MPI.BYTE, 0, 0).getCount(MPI.BYTE)).isEqualTo(256);
        });
  }
}
