package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A buffer in foreign byte order gives the right value or an error, and never a wrong number. */
class ByteOrderTest {
  private static final ByteOrder FOREIGN =
      ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMessageOfValuesNeedsBuffersOfOneOrder(boolean overTcp) {
    ApiJob.run(
        overTcp ? ThreadJob.spread(2) : ThreadJob.of(2),
        MPI.THREAD_SINGLE,
        world -> {
          for (int count : new int[] {1, 100_000}) {
            ByteBuffer sent = ints(count).putInt(0, 258);
            ByteBuffer got = ints(count);
            int[] array = new int[count];
            for (boolean expected : new boolean[] {false, true}) {
              exchange(world, sent, got.putInt(0, 0), count, MPI.INT, expected);
              assertThat(got.getInt(0)).isEqualTo(258);
              assertRefused(() -> exchange(world, sent, array, count, MPI.INT, expected));
              assertRefused(() -> exchange(world, array, got, count, MPI.INT, expected));
              assertRefused(
                  () ->
                      exchange(
                          world, sent, MPI.newByteBuffer(4 * count), count, MPI.INT, expected));
              assertThat(array[0]).isZero();
              assertThat(got.getInt(0)).isEqualTo(258);
              byte[] bytes = new byte[4 * count];
              exchange(world, sent, bytes, 4 * count, MPI.BYTE, expected);
              assertThat(ByteBuffer.wrap(bytes)).isEqualTo(sent);
              exchange(world, array, got, 0, MPI.INT, expected);
            }
          }
        });
  }

  /** The receive is posted before its message comes if that is {@code expected}, or else after. */
  private static void exchange(
      Intracomm world, Object from, Object to, int count, Datatype type, boolean expected) {
    int other = 1 - world.getRank();
    Request receive = expected ? world.iRecv(to, count, type, other, 0) : null;
    world.barrier();
    Request send = world.iSend(from, count, type, other, 0);
    try {
      if (receive == null) {
        world.probe(other, 0);
        world.recv(to, count, type, other, 0);
      } else {
        receive.waitFor();
      }
    } finally {
      send.waitFor();
    }
  }

  @Test
  void aBlockingReceiveAndACopiedSendKeepTheOrder() {
    ApiJob.run(
        2,
        world -> {
          ByteBuffer buffer = ints(1).putInt(0, 258 + world.getRank());
          int other = 1 - world.getRank();
          world.sendRecvReplace(buffer, 1, MPI.INT, other, 0, other, 0);
          assertThat(buffer.getInt(0)).isEqualTo(258 + other);
          for (int round = 0; round < 100; round++) {
            world.bSend(buffer, 1, MPI.INT, other, 0);
            assertRefused(() -> world.recv(new int[1], 1, MPI.INT, other, 0));
          }
        });
  }

  @Test
  void collectivesCopyBetweenForeignBuffers() {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1, 1, 2, 2),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          for (int count : new int[] {1, 50_000}) {
            ByteBuffer mine = ints(count).putInt(0, 1 << rank);
            ByteBuffer all = ints(6 * count);
            world.allGather(mine, count, MPI.INT, all, count, MPI.INT);
            assertThat(all.getInt(4 * 5 * count)).isEqualTo(32);
            world.allReduce(mine, all, count, MPI.INT, MPI.BOR);
            assertThat(all.getInt(0)).isEqualTo(63);
            world.bcast(mine, count, MPI.INT, 3);
            assertThat(mine.getInt(0)).isEqualTo(8);
          }
        });
  }

  @Test
  void aRankWithNoValuesOfItsOwnPassesTheOrderOn() {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1, 1),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          int[] counts = {0, 0, 0, 1};
          ByteBuffer mine = rank == 3 ? ints(1).putInt(0, 258) : null;
          ByteBuffer all = ints(1);
          world.gatherv(mine, counts[rank], MPI.INT, all, counts, new int[4], MPI.INT, 0);
          assertThat(all.getInt(0)).isEqualTo(rank == 0 ? 258 : 0);
          ThrowingCallable intoArray =
              () ->
                  world.gatherv(
                      mine, counts[rank], MPI.INT, new int[1], counts, new int[4], MPI.INT, 0);
          if (rank == 0) {
            assertRefused(intoArray);
          } else {
            assertThat(catchThrowable(intoArray)).isNull();
          }
        });
  }

  @Test
  void collectivesRefuseToMixOrders() {
    ApiJob.run(
        2,
        world -> {
          boolean root = world.getRank() == 0;
          for (int count : new int[] {1, 300_000}) {
            Object mine = root ? ints(count) : new int[count];
            if (root) {
              world.bcast(mine, count, MPI.INT, 0);
            } else {
              assertRefused(() -> world.bcast(mine, count, MPI.INT, 0));
            }
            assertRefused(() -> world.allReduce(mine, count, MPI.INT, MPI.BOR));
            assertRefused(
                () -> world.allReduce(ints(count), new int[count], count, MPI.INT, MPI.BOR));
          }
          int[] ones = {1, 1};
          int[] places = {0, 1};
          assertRefused(
              () ->
                  world.allToAllv(
                      ints(2), ones, places, MPI.INT, new int[2], ones, places, MPI.INT));
          int[] sum = {1};
          world.allReduce(sum, 1, MPI.INT, MPI.SUM);
          assertThat(sum).containsExactly(2);
        });
  }

  @Test
  void whatReadsOrStoresValuesNeedsNativeOrder() {
    Op own = new Op((in, inOut, _, _) -> ((int[]) inOut)[0] += ((int[]) in)[0], true);
    ApiJob.run(
        1,
        world -> {
          ByteBuffer value = ints(1).putInt(0, 258);

          assertRefused(() -> world.allReduce(value, 1, MPI.INT, own));
          assertRefused(() -> world.allReduce(value, 1, MPI.INT, MPI.MAX));
          assertRefused(() -> Comm.reduceLocal(value, new int[1], 1, MPI.INT, MPI.BOR));
          assertRefused(() -> world.pack(ints(4), 1, MPI.FLOAT128, new byte[16], 0));
          assertRefused(() -> world.send(value.asIntBuffer(), 1, MPI.INT, 0, 0));
          File file = new File(world, folder + "/data", MPI.MODE_CREATE | MPI.MODE_RDWR);
          assertRefused(() -> file.writeAt(0, value, 1, MPI.INT));
          assertRefused(() -> file.readAtAll(0, value, 1, MPI.INT));
          for (String representation : List.of("native", "external32")) {
            file.setView(0, MPI.BYTE, MPI.BYTE, representation);

            ByteBuffer back = ints(1);
            file.writeAt(0, value, 4, MPI.BYTE);
            file.readAt(0, back, 4, MPI.BYTE);
            assertThat(back.getInt(0)).isEqualTo(258);
          }
          file.close();
        });
  }

  @Test
  void packingConvertsValuesWhateverBufferHoldsThePackedBytes() {
    ApiJob.run(
        1,
        world -> {
          for (Object packed : List.of(new byte[4], ints(1), MPI.newByteBuffer(4))) {
            ByteBuffer back = ints(1);
            int[] array = {0};
            world.pack(ints(1).putInt(0, 258), 1, MPI.INT, packed, 0);
            world.unpack(packed, 0, back, 1, MPI.INT);
            world.unpack(packed, 0, array, 1, MPI.INT);
            assertThat(List.of(back.getInt(0), array[0])).containsOnly(258);
            world.pack(new int[] {259}, 1, MPI.INT, packed, 0);
            world.sendRecv(packed, 4, MPI.PACKED, 0, 0, array, 1, MPI.INT, 0, 0);
            assertThat(array).containsExactly(259);
            assertRefused(
                () -> world.sendRecv(packed, 4, MPI.PACKED, 0, 0, back, 1, MPI.INT, 0, 0));
            assertRefused(
                () -> world.sendRecv(back, 1, MPI.INT, 0, 0, packed, 4, MPI.PACKED, 0, 0));
          }
          byte[] external = new byte[4];
          ByteBuffer back = ints(1);
          MPI.INT.packExternal("external32", ints(1).putInt(0, 258), 1, external, 0);
          MPI.INT.unpackExternal("external32", external, 0, back, 1);
          assertThat(external).containsExactly(0, 0, 1, 2);
          assertThat(back.getInt(0)).isEqualTo(258);
        });
  }

  @Test
  void anExternal32FileConvertsValues() {
    ApiJob.run(
        1,
        world -> {
          File file = new File(world, folder + "/data", MPI.MODE_CREATE | MPI.MODE_RDWR);
          file.setView(0, MPI.INT, MPI.INT, "external32");
          ByteBuffer back = ints(1);
          int[] array = {0};
          file.writeAt(0, ints(1).putInt(0, 258), 1, MPI.INT);
          file.readAtAll(0, back, 1, MPI.INT);
          file.readAt(0, array, 1, MPI.INT);
          file.close();
          assertThat(Files.readAllBytes(folder.resolve("data"))).containsExactly(0, 0, 1, 2);
          assertThat(List.of(back.getInt(0), array[0])).containsOnly(258);
        });
  }

  @Test
  void aCheckpointRecordsTheOrderOfAByteBuffer() {
    ApiJob.run(
        1,
        world -> {
          Checkpoint checkpoint = Checkpoint.open(world, folder);
          checkpoint.register("data", ints(1).putInt(0, 258)).save();
          assertRefused(checkpoint.register("data", new int[1])::restore);
          assertRefused(checkpoint.register("data", MPI.newByteBuffer(4))::restore);
          byte[] bytes = new byte[4];
          checkpoint.register("data", bytes).restore();
          assertThat(ByteBuffer.wrap(bytes).order(FOREIGN).getInt()).isEqualTo(258);

          checkpoint.register("data", MPI.newByteBuffer(4).putInt(0, 259)).save();
          assertRefused(checkpoint.register("data", ints(1))::restore);
          int[] array = {0};
          checkpoint.register("data", array).restore();
          assertThat(array).containsExactly(259);

          // Bytes of no recorded order, which is also how earlier files hold any ByteBuffer.
          checkpoint.register("data", bytes).save();
          ByteBuffer back = ints(1);
          checkpoint.register("data", back).restore();
          assertThat(back.getInt(0)).isEqualTo(258);
        });
  }

  @Test
  void aCheckpointOfTypedValuesIsNotRestoredInAnotherOrder() {
    ApiJob.run(
        1,
        world -> {
          Checkpoint checkpoint = Checkpoint.open(world, folder);
          checkpoint
              .register("typed", new int[] {258})
              .register("bytes", ints(1).putInt(0, 258))
              .save();
          assertRefused(checkpoint.register("typed", ints(1))::restore);
          ByteBuffer bytes = ints(1);
          checkpoint.unregister("typed");
          checkpoint.register("bytes", bytes).restore();
          assertThat(bytes.getInt(0)).isEqualTo(258);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWindowTakesValuesInItsOwnOrder(boolean dynamic) {
    ApiJob.run(
        2,
        world -> {
          ByteBuffer part = ints(2);
          Win win =
              dynamic ? new Win(MPI.INFO_NULL, world) : new Win(part, 8, 1, MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          if (dynamic) {
            win.attach(part, 8);
          }
          world.barrier();
          win.lockAll(0);
          ByteBuffer value = ints(1).putInt(0, 258);
          int[] array = {1};
          for (int target : new int[] {0, 1}) {
            win.put(value, 1, MPI.INT, target, 0, 1, MPI.INT);
            win.put(new byte[] {9}, 1, MPI.BYTE, target, 4, 1, MPI.BYTE);
            win.flush(target);
            for (Runnable access :
                List.<Runnable>of(
                    () -> win.put(array, 1, MPI.INT, target, 0, 1, MPI.INT),
                    () -> win.get(array, 1, MPI.INT, target, 0, 1, MPI.INT),
                    () -> win.accumulate(array, 1, MPI.INT, target, 0, 1, MPI.INT, MPI.SUM),
                    () -> win.accumulate(value, 1, MPI.INT, target, 0, 1, MPI.INT, MPI.SUM),
                    () -> win.fetchAndOp(value, array, MPI.INT, target, 0, MPI.REPLACE),
                    () -> win.compareAndSwap(value, array, ints(1), MPI.INT, target, 0))) {
              assertRefused(
                  () -> {
                    access.run();
                    win.flush(target);
                  });
            }
          }
          win.unlockAll();
          win.free();
          assertThat(List.of(part.getInt(0), (int) part.get(4), array[0]))
              .containsExactly(258, 9, 1);
        });
  }

  @Test
  void aNativeWindowRefusesForeignValues() {
    ApiJob.run(
        1,
        world -> {
          Win win = Win.allocate(4, 1, MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          win.fence(0);
          assertRefused(() -> win.put(ints(1), 1, MPI.INT, 0, 0, 1, MPI.INT));
          assertRefused(() -> win.get(ints(1), 1, MPI.INT, 0, 0, 1, MPI.INT));
          win.fence(0);
          win.free();
        });
  }

  @Test
  void anAccessorRefusesAViewThatHasLostItsOrder() {
    ByteBuffer buffer = MPI.newByteBuffer(16).putDouble(0, 1.5);
    assertThat(DoubleComplex.get(buffer).getReal()).isEqualTo(1.5);
    assertThat(MPI.doubleInt.<DoubleInt.Data>getData(buffer).getValue()).isEqualTo(1.5);
    ByteBuffer view = buffer.duplicate().order(FOREIGN);
    assertRefused(() -> DoubleComplex.get(view));
    assertRefused(() -> FloatComplex.get(view));
    assertRefused(() -> MPI.doubleInt.getData(view));
  }

  private static ByteBuffer ints(int count) {
    return ByteBuffer.allocateDirect(4 * count).order(FOREIGN);
  }

  private static void assertRefused(ThrowingCallable call) {
    assertThat(assertFails(MPI.ERR_BUFFER, call)).hasMessageContaining("ByteOrder.nativeOrder()");
  }
}
