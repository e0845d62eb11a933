package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.buffered.BufferedSends;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PointToPointTest {
  /** Ints that are too many for an eager send. */
  static final int LONG_MESSAGE = 300_000;

  private static final List<IntFunction<Object>> INT_BUFFERS =
      List.of(
          int[]::new,
          IntBuffer::allocate,
          MPI::newIntBuffer,
          n -> MPI.slice(new int[n + 3], 3),
          n -> MPI.slice(MPI.newIntBuffer(n + 3), 3),
          n -> new byte[4 * n],
          n -> MPI.newByteBuffer(4 * n),
          n -> MemorySegment.ofArray(new int[n]),
          n -> Arena.ofAuto().allocate(JAVA_INT, n));

  @Test
  void anyKindOfBufferReachesAnyOther() {
    ApiJob.run(
        2,
        world -> {
          for (int count : new int[] {0, 5, 40_000}) {
            int[] values = IntStream.range(1, count + 1).toArray();
            for (IntFunction<Object> from : INT_BUFFERS) {
              for (IntFunction<Object> to : INT_BUFFERS) {
                Object buffer = (world.getRank() == 0 ? from : to).apply(count);
                if (world.getRank() == 0) {
                  Region.of(values).copyTo(0, Region.of(buffer), 0, 4L * count);
                  world.iSend(buffer, count, MPI.INT, 1, 7).waitFor();
                } else {
                  Status status =
                      world.recv(buffer, (long) count, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
                  int[] got = new int[count];
                  Region.of(buffer).copyTo(0, Region.of(got), 0, 4L * count);
                  assertThat(got).isEqualTo(values);
                  assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                      .containsExactly(0, 7, count);
                }
              }
            }
          }
        });
  }

  @Test
  void everyPrimitiveTypeTravels() {
    ApiJob.run(
        1,
        world -> {
          echo(world, new byte[] {1, -2}, new byte[2], MPI.BYTE);
          echo(world, new boolean[] {false, true}, new boolean[2], MPI.BOOLEAN);
          echo(world, new char[] {'a', '\u20ac'}, new char[2], MPI.CHAR);
          echo(world, new short[] {1, -2}, new short[2], MPI.SHORT);
          echo(world, new long[] {1, Long.MIN_VALUE}, new long[2], MPI.LONG);
          echo(world, new float[] {1, -2.5f}, new float[2], MPI.FLOAT);
          echo(world, new double[] {1, -2.5}, new double[2], MPI.DOUBLE);
          echo(world, new float[] {1, 2, 3, 4}, new float[4], MPI.FLOAT_COMPLEX);
          echo(world, new double[] {1, 2, 3, 4}, new double[4], MPI.DOUBLE_COMPLEX);
          echo(world, new long[] {1, 2, 3, 4}, new long[4], MPI.FLOAT128);
        });
  }

  private static void echo(Comm comm, Object sent, Object received, Datatype type) {
    comm.sendRecv(sent, 2, type, 0, 0, received, 2, type, 0, 0);
    assertThat(received).isEqualTo(sent);
  }

  @Test
  void aBuffersPositionAndLimitAreNeitherUsedNorChanged() {
    ApiJob.run(
        1,
        world -> {
          IntBuffer sent = MPI.newIntBuffer(3).put(1).put(2).put(3).position(1).limit(2);
          int[] got = new int[3];
          world.sendRecv(sent, 3, MPI.INT, 0, 0, got, 3, MPI.INT, 0, 0);
          assertThat(got).containsExactly(1, 2, 3);
          assertThat(MPI.slice(sent, 2).get(0)).isEqualTo(3);
          assertThat(List.of(sent.position(), sent.limit())).containsExactly(1, 2);
        });
  }

  @Test
  void procNullMovesNothing() {
    ApiJob.run(
        1,
        world -> {
          int[] kept = {9};
          world.send(kept, 1, MPI.INT, MPI.PROC_NULL, 0);
          world.bSend(kept, 1, MPI.INT, MPI.PROC_NULL, 0);
          Message message = new Message();
          Status probed = message.mProbe(MPI.PROC_NULL, 0, world);
          assertThat(message.isNoProc()).isTrue();
          for (Status status :
              List.of(
                  world.recv(kept, 1, MPI.INT, MPI.PROC_NULL, 0),
                  world.iRecv(kept, 1, MPI.INT, MPI.PROC_NULL, 0).waitStatus(),
                  world.probe(MPI.PROC_NULL, 0),
                  probed,
                  message.mRecv(kept, 1, MPI.INT))) {
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                .containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
          }
          assertThat(kept).containsExactly(9);
        });
  }

  @Test
  void sendRecvReplaceTurnsARing() {
    ApiJob.run(
        3,
        world -> {
          int rank = world.getRank();
          int[] data = IntStream.range(0, LONG_MESSAGE).map(i -> i + rank).toArray();
          int from = (rank + 2) % 3;
          Status status =
              world.sendRecvReplace(data, data.length, MPI.INT, (rank + 1) % 3, 1, from, 1);
          assertThat(status.getSource()).isEqualTo(from);
          assertThat(data).isEqualTo(IntStream.range(0, LONG_MESSAGE).map(i -> i + from).toArray());
        });
  }

  @Test
  void aSynchronousSendWaitsForItsReceive() {
    ApiJob.run(
        2,
        world -> {
          int[] data = {world.getRank() + 5};
          if (world.getRank() == 0) {
            Request send = world.isSend(data, 1, MPI.INT, 1, 0);
            world.barrier();
            assertThat(send.test()).isFalse();
            world.barrier();
            send.waitFor();
            world.sSend(data, 1, MPI.INT, 1, 1);
            world.rSend(data, 1, MPI.INT, 1, 2);
          } else {
            Request ready = world.iRecv(new int[1], 1, MPI.INT, 0, 2);
            world.barrier();
            world.barrier();
            world.recv(data, 1, MPI.INT, 0, 0);
            world.recv(data, 1, MPI.INT, 0, 1);
            assertThat(ready.waitStatus().getTag()).isEqualTo(2);
            assertThat(data).containsExactly(5);
          }
        });
  }

  @Test
  void aBufferedSendReturnsAtOnceWithinTheAttachedLimit() {
    ApiJob.run(
        1,
        world -> {
          BufferedSends buffered = world.state().bufferedSends();
          int[] data = new int[LONG_MESSAGE];
          assertFails(MPI.ERR_BUFFER, () -> world.bSend(data, 257, MPI.BYTE, 0, 0));
          byte[] space = new byte[world.packSize(LONG_MESSAGE, MPI.INT) + MPI.BSEND_OVERHEAD];
          buffered.attach(space);
          assertFails(MPI.ERR_BUFFER, () -> world.run(() -> buffered.attach(space)));
          for (int round = 1; round <= 3; round++) {
            data[LONG_MESSAGE - 1] = round;
            assertThat(world.ibSend(data, LONG_MESSAGE, MPI.INT, 0, 0).test()).isTrue();
            data[LONG_MESSAGE - 1] = -1;
            assertFails(MPI.ERR_BUFFER, () -> world.bSend(data, 257, MPI.BYTE, 0, 0));
            world.recv(data, LONG_MESSAGE, MPI.INT, 0, 0);
            assertThat(data[LONG_MESSAGE - 1]).isEqualTo(round);
          }
          assertThat(buffered.detach()).isSameAs(space);
        });
  }

  @Test
  void aMatchedProbeHidesItsMessageFromOtherReceives() {
    ApiJob.run(
        1,
        world -> {
          Message message = new Message();
          assertThat(world.iProbe(0, 4)).isNull();
          assertThat(message.imProbe(0, 4, world)).isNull();
          Request[] sends = {
            world.iSend(new int[] {1, 1}, 2, MPI.INT, 0, 4),
            world.iSend(new int[] {2}, 1, MPI.INT, 0, 4)
          };
          assertThat(world.probe(MPI.ANY_SOURCE, 4).getCount(MPI.INT)).isEqualTo(2);
          assertThat(message.mProbe(0, MPI.ANY_TAG, world).getCount(MPI.INT)).isEqualTo(2);
          int[] got = new int[2];
          world.recv(got, 2, MPI.INT, 0, 4);
          assertThat(got).containsExactly(2, 0);
          assertFails(MPI.ERR_BUFFER, () -> message.mRecv(got, 3, MPI.INT));
          message.mRecv(got, 2, MPI.INT);
          assertThat(got).containsExactly(1, 1);
          assertThat(message.isNull()).isTrue();
          assertFails(MPI.ERR_REQUEST, () -> message.mRecv(got, 2, MPI.INT));
          Request.waitAll(sends);
        });
  }

  @Test
  void truncationWritesNothingPastTheCount() {
    ApiJob.run(
        2,
        world -> {
          for (int count : new int[] {4, LONG_MESSAGE}) {
            int[] data = new int[count];
            if (world.getRank() == 0) {
              Arrays.fill(data, 1);
              world.send(data, count, MPI.INT, 1, 0);
            } else {
              assertFails(MPI.ERR_TRUNCATE, () -> world.recv(data, count / 2, MPI.INT, 0, 0));
              assertThat(IntStream.of(data).skip(count / 2).sum()).isZero();
            }
          }
        });
  }

  @Test
  void aColumnArrivesAsARowThoughItsDatatypeWasFreed() {
    ApiJob.run(
        2,
        world -> {
          int rows = 50_000;
          if (world.getRank() == 0) {
            Datatype column = Datatype.createVector(rows, 1, 3, MPI.INT);
            column.commit();
            Request send =
                world.iSend(MPI.slice(IntStream.range(0, 3 * rows).toArray(), 1), 1, column, 1, 0);
            column.free();
            send.waitFor();
          } else {
            int[] row = new int[rows];
            world.recv(row, rows, MPI.INT, 0, 0);
            assertThat(row).isEqualTo(IntStream.range(0, rows).map(i -> 3 * i + 1).toArray());
          }
        });
  }

  @Test
  void packedItemsAreAMessageLikeAnyOther() {
    ApiJob.run(
        1,
        world -> {
          byte[] packed = new byte[world.packSize(1, MPI.INT) + world.packSize(2, MPI.DOUBLE)];
          int end = world.pack(new int[] {7}, 1, MPI.INT, packed, 0);
          assertThat(world.pack(new double[] {1.5, 2.5}, 2, MPI.DOUBLE, packed, end)).isEqualTo(20);
          ByteBuffer got = MPI.newByteBuffer(20);
          world.sendRecv(packed, 20, MPI.PACKED, 0, 0, got, 20, MPI.PACKED, 0, 0);
          assertThat(got.getInt(0)).isEqualTo(7);
          double[] values = new double[2];
          assertThat(world.unpack(packed, end, values, 2, MPI.DOUBLE)).isEqualTo(20);
          assertThat(values).containsExactly(1.5, 2.5);
          assertFails(MPI.ERR_TRUNCATE, () -> world.pack(values, 2, MPI.DOUBLE, packed, 5));
          assertFails(MPI.ERR_TRUNCATE, () -> world.unpack(packed, 5, values, 2, MPI.DOUBLE));
          assertFails(MPI.ERR_ARG, () -> world.unpack(packed, -1, values, 2, MPI.DOUBLE));
        });
  }
}
