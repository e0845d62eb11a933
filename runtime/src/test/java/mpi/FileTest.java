package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pointers and forms of access. */
class FileTest {
  static final int CREATE = MPI.MODE_CREATE | MPI.MODE_RDWR;

  @TempDir Path folder;

  /** Lets a rank see every {@code size}th long from a byte on, starting with its own. */
  static void interleave(File file, Comm world, long from) {
    Datatype every = Datatype.createResized(MPI.LONG, 0, 8 * world.getSize());
    every.commit();
    file.setView(from + 8L * world.getRank(), MPI.LONG, every, "native");
    every.free();
  }

  private String name() {
    return folder.resolve("data").toString();
  }

  private long[] stored() throws IOException {
    return MemorySegment.ofArray(Files.readAllBytes(Path.of(name())))
        .toArray(ValueLayout.JAVA_LONG_UNALIGNED);
  }

  private static LongBuffer one(long value) {
    return MPI.newLongBuffer(1).put(0, value);
  }

  @Test
  void everyFormAtOwnPointerOrOffsetMovesItsItem() throws IOException {
    ApiJob.run(
        2,
        world -> {
          File file = new File(world, name(), CREATE);
          interleave(file, world, 0);
          LongBuffer[] out =
              IntStream.range(0, 10)
                  .mapToObj(i -> one(2L * i + world.getRank()))
                  .toArray(LongBuffer[]::new);
          file.write(out[0], 1, MPI.LONG);
          file.writeAll(out[1], 1, MPI.LONG);
          Request.waitAll(
              new Request[] {
                file.iWrite(out[2], 1, MPI.LONG), file.iWriteAll(out[3], 1, MPI.LONG),
                file.iWriteAt(5, out[5], 1, MPI.LONG), file.iWriteAtAll(6, out[6], 1, MPI.LONG)
              });
          file.writeAllBegin(out[4], 1, MPI.LONG);
          assertThat(file.writeAllEnd(out[4]).getCount(MPI.LONG)).isEqualTo(1);
          file.writeAt(7, out[7], 1, MPI.LONG);
          file.writeAtAll(8, out[8], 1, MPI.LONG);
          file.writeAtAllBegin(9, out[9], 1, MPI.LONG);
          file.writeAtAllEnd(out[9]);
          assertThat(file.getPosition()).isEqualTo(5);
          file.sync();

          LongBuffer[] in = Stream.generate(() -> one(-1)).limit(10).toArray(LongBuffer[]::new);
          file.seek(-5, MPI.SEEK_CUR);
          file.read(in[0], 1, MPI.LONG);
          file.readAll(in[1], 1, MPI.LONG);
          Request[] requests = {
            file.iRead(in[2], 1, MPI.LONG), file.iReadAll(in[3], 1, MPI.LONG),
            file.iReadAt(5, in[5], 1, MPI.LONG), file.iReadAtAll(6, in[6], 1, MPI.LONG)
          };
          assertThat(Request.waitAllStatus(requests))
              .allMatch(status -> status.getCount(MPI.LONG) == 1);
          file.readAllBegin(in[4], 1, MPI.LONG);
          file.readAllEnd(in[4]);
          file.readAt(7, in[7], 1, MPI.LONG);
          file.readAtAll(8, in[8], 1, MPI.LONG);
          file.readAtAllBegin(9, in[9], 1, MPI.LONG);
          file.readAtAllEnd(in[9]);
          assertThat(in).isEqualTo(out);

          FileView view = file.getView();
          assertThat(view.getDisp()).isEqualTo(8L * world.getRank());
          assertThat(view.getEType()).isSameAs(MPI.LONG);
          assertThat(view.getFileType().getExtentBytes()).isEqualTo(16);
          file.setView(0, view.getEType(), view.getFileType(), view.getDataRep());
          assertThat(file.getAMode()).isEqualTo(CREATE);
          assertThat(Group.compare(file.getGroup(), world.getGroup())).isEqualTo(MPI.IDENT);
          file.close();
        });
    assertThat(stored()).isEqualTo(LongStream.range(0, 20).toArray());
  }

  @Test
  void nonblockingCollectivesQueueAndAdvanceDuringOtherCalls() throws IOException {
    int count = 40_000;
    ApiJob.run(
        ThreadJob.inPods(0, 1, 1).with("CHECK", "true"),
        MPI.THREAD_MULTIPLE,
        world -> {
          File file = new File(world, name(), CREATE);
          interleave(file, world, 0);
          long[] all = LongStream.range(0, 2L * count).map(i -> 3 * i + world.getRank()).toArray();
          if (world.getRank() == 1) {
            world.recv(null, 0, MPI.BYTE, 0, 0);
          }
          Request first = file.iWriteAll(all, count, MPI.LONG);
          Request second =
              file.iWriteAll(Arrays.copyOfRange(all, count, 2 * count), count, MPI.LONG);
          if (world.getRank() == 0) {
            assertThat(first.test()).isFalse();
            world.send(null, 0, MPI.BYTE, 1, 0);
          } else if (world.getRank() == 2) {
            world.recv(null, 0, MPI.BYTE, 0, 0);
          }
          second.waitFor();
          first.waitFor();
          if (world.getRank() == 0) {
            world.send(null, 0, MPI.BYTE, 2, 0);
          }
          long[] back = new long[all.length];
          file.readAt(0, back, back.length, MPI.LONG);
          assertThat(back).isEqualTo(all);
          file.close();
        });
    assertThat(stored()).isEqualTo(LongStream.range(0, 6L * count).toArray());
  }

  @Test
  void theSharedPointerGivesEachItemOnePlaceAndLeavesNothingBehind() throws IOException {
    ApiJob.run(
        3,
        world -> {
          long rank = world.getRank();
          File file = new File(world, name(), CREATE);
          file.setView(0, MPI.LONG, MPI.LONG, "native");
          for (long i = 0; i < 100; i += 2) {
            file.writeShared(one(100 * rank + i), 1, MPI.LONG);
            file.iWriteShared(one(100 * rank + i + 1), 1, MPI.LONG).waitFor();
          }
          file.writeOrdered(one(300 + rank), 1, MPI.LONG);
          LongBuffer item = one(303 + rank);
          file.writeOrderedBegin(item, 1, MPI.LONG);
          file.writeOrderedEnd(item);
          assertThat(file.getPositionShared()).isEqualTo(306);

          file.seekShared(-6, MPI.SEEK_CUR);
          file.readOrdered(item, 1, MPI.LONG);
          assertThat(item.get(0)).isEqualTo(300 + rank);
          file.readOrderedBegin(item, 1, MPI.LONG);
          file.readOrderedEnd(item);
          assertThat(item.get(0)).isEqualTo(303 + rank);

          file.seekShared(0, MPI.SEEK_SET);
          // Even the first read may find the end, if the other ranks are quicker.
          Status read = file.iReadShared(item, 1, MPI.LONG).waitStatus();
          long[] sum = {0};
          while (read.getCount(MPI.LONG) == 1) {
            sum[0] += item.get(0);
            read = file.readShared(item, 1, MPI.LONG);
          }
          world.allReduce(sum, 1, MPI.LONG, MPI.SUM);
          assertThat(sum[0]).isEqualTo(305 * 306 / 2);
          file.close();
        });
    assertThat(Arrays.stream(stored()).sorted().toArray())
        .isEqualTo(LongStream.range(0, 306).toArray());
    assertThat(folder.toFile().list()).containsExactly("data");
  }

  @Test
  void aSequentialFileAppendsAtTheSharedPointer() throws IOException {
    Path path = Files.writeString(Path.of(name()), "> ");
    ApiJob.run(
        2,
        world -> {
          File file =
              new File(world, name(), MPI.MODE_WRONLY | MPI.MODE_APPEND | MPI.MODE_SEQUENTIAL);
          byte[] mine = {(byte) ('a' + world.getRank())};
          file.writeOrdered(mine, 1, MPI.BYTE);
          file.setView(MPI.DISPLACEMENT_CURRENT, MPI.BYTE, MPI.BYTE, "native");
          assertThat(file.getView().getDisp()).isEqualTo(4);
          file.writeOrdered(mine, 1, MPI.BYTE);
          assertFails(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.write(mine, 1, MPI.BYTE));
          assertFails(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.seekShared(0, MPI.SEEK_SET));
          file.close();
        });
    assertThat(path).hasContent("> abab");
  }

  @Test
  void inAtomicModeNoReadSeesPartOfAWrite() {
    ApiJob.run(
        3,
        world -> {
          File file = new File(world, name(), CREATE | MPI.MODE_DELETE_ON_CLOSE);
          Datatype spaced = Datatype.createResized(MPI.LONG, 0, 16);
          spaced.commit();
          file.setView(0, MPI.LONG, spaced, "native");
          file.setAtomicity(true);
          assertThat(file.getAtomicity()).isTrue();
          long[] values = new long[200];
          for (int turn = 0; turn < 60; turn++) {
            Arrays.fill(values, 3L * turn + world.getRank());
            if (turn % 10 == 0) {
              file.writeAtAll(0, values, values.length, MPI.LONG);
            } else {
              file.writeAt(0, values, values.length, MPI.LONG);
            }
            file.readAt(0, values, values.length, MPI.LONG);
            assertThat(values).containsOnly(values[0]);
          }
          file.close();
          assertThat(Path.of(name())).doesNotExist();
        });
  }

  @Test
  void aSparseFileReachesBeyondFourGibibytes() {
    long far = 5L << 30;
    ApiJob.run(
        2,
        world -> {
          File file = new File(world, name(), CREATE);
          Datatype apart = Datatype.createResized(MPI.LONG, 0, far);
          apart.commit();
          file.setView(8L * world.getRank(), MPI.LONG, apart, "native");
          long[] mine = {1 + world.getRank(), 3 + world.getRank()};
          file.writeAll(mine, 2, MPI.LONG);
          assertThat(file.getSize()).isEqualTo(far + 16);
          long[] back = new long[3];
          assertThat(file.readAtAll(0, back, 3, MPI.LONG).getCount(MPI.LONG)).isEqualTo(2);
          assertThat(back).startsWith(mine);

          file.setView(0, MPI.BYTE, MPI.BYTE, "native");
          file.seek(-24, MPI.SEEK_END);
          assertThat(file.getPosition()).isEqualTo(far - 8);
          file.read(back, 3, MPI.LONG);
          assertThat(back).containsExactly(0, 3, 4);
          file.setSize(10);
          file.preallocate(5);
          assertThat(file.getSize()).isEqualTo(10);
          file.preallocate(100);
          assertThat(file.getSize()).isEqualTo(100);
          file.close();
        });
  }
}
