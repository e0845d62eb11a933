package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rankwire.runtime.testing.ThreadBootstrap.Aborted;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MisuseTest {
  private final int[] two = new int[2];

  @Test
  void aBadEnvelopeOrCountHasItsOwnClass() {
    ApiJob.run(
        1,
        world -> {
          assertFails(MPI.ERR_RANK, () -> world.send(two, 1, MPI.INT, 1, 0));
          assertFails(MPI.ERR_RANK, () -> world.send(two, 1, MPI.INT, MPI.ANY_SOURCE, 0));
          assertFails(MPI.ERR_RANK, () -> world.recv(two, 1, MPI.INT, -3, 0));
          assertFails(MPI.ERR_RANK, () -> world.iProbe(1, 0));
          assertFails(MPI.ERR_RANK, () -> world.sendInit(two, 1, MPI.INT, 1, 0));
          assertFails(MPI.ERR_TAG, () -> world.iSend(two, 1, MPI.INT, 0, MPI.ANY_TAG));
          assertFails(MPI.ERR_TAG, () -> world.iRecv(two, 1, MPI.INT, 0, -7));
          assertFails(MPI.ERR_COUNT, () -> world.send(two, -1, MPI.INT, 0, 0));
          assertFails(MPI.ERR_COUNT, () -> world.send(two, 1L << 62, MPI.INT, 0, 0));
          assertFails(
              MPI.ERR_TAG,
              () -> world.sendRecv(two, 1, MPI.INT, 0, 0, new int[1], 1, MPI.INT, 0, -7));
          assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        });
  }

  @Test
  void aBadBufferIsRefusedBeforeItIsTouched() {
    MemorySegment closed;
    try (Arena arena = Arena.ofShared()) {
      closed = arena.allocate(8);
    }
    ByteOrder foreign =
        ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    ApiJob.run(
        1,
        world -> {
          for (Object buffer :
              Arrays.asList(
                  null,
                  "text",
                  new Integer[2],
                  new int[2][2],
                  new int[1],
                  MPI.slice(two, 1),
                  new byte[7],
                  closed,
                  ByteBuffer.allocateDirect(8).order(foreign).asIntBuffer())) {
            assertFails(MPI.ERR_BUFFER, () -> world.send(buffer, 2, MPI.INT, 0, 0));
            assertFails(MPI.ERR_BUFFER, () -> world.allReduce(two, buffer, 2, MPI.INT, MPI.SUM));
          }
          assertFails(
              MPI.ERR_BUFFER,
              () -> world.iRecv(MPI.newIntBuffer(2).asReadOnlyBuffer(), 2, MPI.INT, 0, 0));
          world.sendRecv(of(1, 2).asReadOnlyBuffer(), 2, MPI.INT, 0, 0, two, 2, MPI.INT, 0, 0);
          assertThat(two).containsExactly(1, 2);
          ByteBuffer bytes = ByteBuffer.allocate(4).order(foreign).putInt(0, 255);
          assertFails(MPI.ERR_BUFFER, () -> world.allReduce(bytes, 1, MPI.INT, MPI.SUM));
          Comm.reduceLocal(
              ByteBuffer.allocate(4).order(foreign).putInt(0, 257), bytes, 1, MPI.INT, MPI.BXOR);
          assertThat(bytes.getInt(0)).isEqualTo(510);
        });
  }

  private static IntBuffer of(int... values) {
    return IntBuffer.wrap(values);
  }

  @Test
  void aDatatypeMustBeCommittedLiveAndFitTheBuffer() {
    Datatype uncommitted = Datatype.createContiguous(1, MPI.INT);
    Datatype freed = MPI.INT.dup();
    freed.free();
    ApiJob.run(
        1,
        world -> {
          for (Datatype type :
              Arrays.asList(
                  null,
                  MPI.DATATYPE_NULL,
                  uncommitted,
                  freed,
                  MPI.FLOAT,
                  MPI.SHORT,
                  MPI.FLOAT_INT)) {
            assertFails(MPI.ERR_TYPE, () -> world.send(two, 1, type, 0, 0));
            assertFails(MPI.ERR_TYPE, () -> world.bcast(two, 1, type, 0));
          }
        });
  }

  @Test
  void aBadCollectiveHasItsOwnClassAndLeavesTheCommunicatorUsable() {
    Datatype mixed =
        Datatype.createStruct(
            new int[] {1, 1}, new int[] {0, 4}, new Datatype[] {MPI.INT, MPI.FLOAT});
    mixed.commit();
    ApiJob.run(
        2,
        world -> {
          int[] ones = {1, 1};
          int[] four = new int[4];
          assertFails(MPI.ERR_ROOT, () -> world.bcast(two, 1, MPI.INT, 2));
          assertFails(MPI.ERR_ROOT, () -> world.reduce(two, four, 1, MPI.INT, MPI.SUM, MPI.ROOT));
          assertFails(MPI.ERR_OP, () -> world.allReduce(two, four, 1, MPI.INT, null));
          assertFails(MPI.ERR_OP, () -> world.allReduce(two, four, 1, MPI.INT, MPI.MAXLOC));
          assertFails(MPI.ERR_OP, () -> world.allReduce(two, four, 1, MPI.INT, MPI.REPLACE));
          assertFails(MPI.ERR_OP, () -> world.allReduce(new double[1], 1, MPI.DOUBLE, MPI.BAND));
          assertFails(MPI.ERR_OP, () -> world.allReduce(new byte[8], 1, mixed, MPI.SUM));
          assertFails(MPI.ERR_BUFFER, () -> world.allGather(four, 2, MPI.INT, two, 2, MPI.INT));
          assertFails(MPI.ERR_COUNT, () -> world.allToAll(four, Long.MAX_VALUE, MPI.INT));
          assertFails(
              MPI.ERR_COUNT, () -> world.reduceScatter(four, new int[] {3, -1}, MPI.INT, MPI.SUM));
          assertFails(MPI.ERR_ARG, () -> world.allGatherv(four, new int[1], ones, MPI.INT));
          assertFails(
              MPI.ERR_BUFFER, () -> world.allGatherv(four, ones, new int[] {0, 4}, MPI.INT));
          assertFails(
              MPI.ERR_BUFFER, () -> world.allGatherv(four, ones, new int[] {0, -1}, MPI.INT));
          // A collective that has finished may be freed, so each rank in turn is first.
          for (int first = 0; first < 2; first++) {
            if (world.getRank() == first) {
              Request barrier = world.iBarrier();
              assertFails(MPI.ERR_REQUEST, barrier::cancel);
              assertFails(MPI.ERR_REQUEST, barrier::free);
              world.send(four, 0, MPI.INT, 1 - first, 0);
              barrier.waitFor();
            } else {
              world.recv(four, 0, MPI.INT, first, 0);
              world.iBarrier().waitFor();
            }
          }
          world.allReduce(ones, 2, MPI.INT, MPI.SUM);
          assertThat(ones).containsOnly(2);
        });
  }

  @Test
  void aRanksOwnBlockMustHaveOneSizeOnBothSides() {
    ApiJob.run(
        1,
        world -> {
          Datatype type = MPI.INT;
          int[] sent = {1, 2, 3};
          int[] got = new int[3];
          int[] counts = {2};
          int[] starts = {0};
          for (int count : new int[] {1, 3}) {
            int expected = count > 2 ? MPI.ERR_TRUNCATE : MPI.ERR_NOT_SAME;
            int[] own = {count};
            assertFails(expected, () -> world.gather(sent, count, type, got, 2, type, 0));
            assertFails(
                expected, () -> world.gatherv(sent, count, type, got, counts, starts, type, 0));
            assertFails(expected, () -> world.scatter(sent, count, type, got, 2, type, 0));
            assertFails(expected, () -> world.scatterv(sent, own, starts, type, got, 2, type, 0));
            assertFails(expected, () -> world.allGather(sent, count, type, got, 2, type));
            assertFails(
                expected, () -> world.allGatherv(sent, count, type, got, counts, starts, type));
            assertFails(expected, () -> world.allToAll(sent, count, type, got, 2, type));
            assertFails(
                expected,
                () -> world.allToAllv(sent, own, starts, type, got, counts, starts, type));
          }
          assertThat(got[2]).isZero();
        });
  }

  @Test
  void aProgramsHandlerSeesEachErrorOnceAndIsInherited() {
    ApiJob.run(
        1,
        world -> {
          List<Object> seen = new ArrayList<>();
          world.setErrhandler(
              Errhandler.create(
                  (comm, error) ->
                      seen.addAll(List.of(comm, error.getErrorCode(), error.getErrorClass()))));
          Intracomm copy = world.dup();
          assertFails(MPI.ERR_RANK, () -> copy.send(two, 1, MPI.INT, 1, 0));
          int errorClass = MPI.addErrorClass();
          int code = MPI.addErrorCode(errorClass);
          MPI.addErrorString(code, "the mesh is torn");
          world.callErrhandler(code);
          assertThat(seen)
              .containsExactly(copy, MPI.ERR_RANK, MPI.ERR_RANK, world, code, errorClass);
          assertThat(MPI.getErrorString(code)).isEqualTo("the mesh is torn");
          assertThat(MPI.getErrorClass(code)).isEqualTo(errorClass).isGreaterThan(MPI.ERR_LASTCODE);
          assertThat(world.getAttr(MPI.LASTUSEDCODE)).isEqualTo(code);
          assertFails(MPI.ERR_ARG, () -> MPI.addErrorCode(code));
          assertFails(MPI.ERR_ARG, () -> MPI.addErrorString(MPI.ERR_IO, "other"));
          assertFails(MPI.ERR_ARG, () -> MPI.getErrorClass(code + 1));
        });
  }

  @Test
  void aLostPeerIsFatalOnlyOnceTheLauncherCouldHaveReportedIt() {
    ApiJob.run(
        1,
        world -> {
          world.setErrhandler(MPI.ERRORS_ARE_FATAL);
          long start = System.nanoTime();
          Aborted aborted =
              catchThrowableOfType(Aborted.class, () -> world.callErrhandler(MPI.ERR_PROC_FAILED));
          assertThat(Duration.ofNanos(System.nanoTime() - start))
              .isGreaterThan(Duration.ofMillis(900));
          assertThat(aborted).hasMessageStartingWith("MPI_ERR_PROC_FAILED");
        });
  }

  @Test
  void aPersistentRequestSendsNothingFromAClosedArena() {
    ApiJob.run(
        2,
        world -> {
          boolean root = world.getRank() == 0;
          Prequest send;
          Prequest broadcast;
          try (Arena arena = Arena.ofConfined()) {
            Object buffer = root ? arena.allocate(8) : new byte[8];
            send = world.sendInit(buffer, 8, MPI.BYTE, 1, 0);
            broadcast = world.bcastInit(buffer, 8, MPI.BYTE, 0);
          }
          if (root) {
            assertFails(MPI.ERR_BUFFER, send::start);
          }
          broadcast.start();
          assertFails(root ? MPI.ERR_BUFFER : MPI.ERR_OTHER, broadcast::waitFor);
        });
  }
}
