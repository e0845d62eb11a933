package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.rankwire.runtime.testing.ThreadJob;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionedTest {
  @ParameterizedTest
  @CsvSource({
    "1,1,64,0",
    "33,17,561,0",
    "17,33,561,1",
    "4,8,400000,1",
    "10001,73,10001,0",
    "3,2,0,0"
  })
  void everyRunMovesTheBufferWhateverTheTwoSidesPartitions(
      int sent, int received, int total, int secondPod) {
    ApiJob.run(
        ThreadJob.inPods(0, secondPod),
        MPI.THREAD_SINGLE,
        world -> {
          int[] data = new int[total];
          Prequest request =
              world.getRank() == 0
                  ? world.pSendInit(data, sent, total / sent, MPI.INT, 1, 7)
                  : world.pRecvInit(data, received, total / received, MPI.INT, 0, 7);
          for (int run = 1; run <= 3; run++) {
            int[] expected = IntStream.range(run, run + total).toArray();
            request.start();
            if (world.getRank() == 0) {
              for (int partition = sent - 1; partition >= 0; partition--) {
                int from = partition * (total / sent);
                System.arraycopy(expected, from, data, from, total / sent);
                request.pReady(partition);
              }
              request.waitFor();
            } else {
              for (int partition = 0; partition < received; partition++) {
                while (!request.pArrived(partition)) {}
                int from = partition * (total / received);
                int to = from + total / received;
                assertThat(Arrays.mismatch(data, from, to, expected, from, to)).isEqualTo(-1);
              }
              Status status = request.waitStatus();
              assertThat(new int[] {status.getSource(), status.getTag(), status.getCount(MPI.INT)})
                  .containsExactly(0, 7, total);
            }
          }
          request.free();
        });
  }

  @Test
  void aPartitionArrivesBeforeTheOthersAreReadyAlsoWithGapsInItsType() {
    Datatype spaced = Datatype.createResized(MPI.INT, 0, 8);
    spaced.commit();
    ApiJob.run(
        2,
        world -> {
          if (world.getRank() == 0) {
            Prequest send = world.pSendInit(new int[] {1, 2, 3, 4}, 4, 1, MPI.INT, 1, 0);
            send.start();
            send.pReadyList(new int[] {3, 0, 2});
            assertThat(send.test()).isFalse();
            world.barrier();
            send.pReadyRange(1, 1);
            send.waitFor();
          } else {
            int[] data = new int[8];
            Prequest receive = world.pRecvInit(data, 2, 2, spaced, 0, 0);
            receive.start();
            while (!receive.pArrived(1)) {}
            assertThat(data).endsWith(3, 0, 4, 0);
            assertThat(receive.pArrived(0)).isFalse();
            world.barrier();
            receive.waitFor();
            assertThat(data).containsExactly(1, 0, 2, 0, 3, 0, 4, 0);
          }
        });
  }

  @Test
  void endsMatchInTheOrderOfTheirMakingAndNeverAnOrdinaryMessage() {
    ApiJob.run(
        2,
        world -> {
          Comm inter =
              world.createIntercomm(world.split(world.getRank(), 0), 0, 1 - world.getRank(), 0);
          int[][] data = {{10}, {11}, {12}};
          Prequest[] requests = new Prequest[3];
          if (world.getRank() == 0) {
            Arrays.setAll(requests, i -> inter.pSendInit(data[i], 1, 1, MPI.INT, 0, 5));
            requests[0].free();
            for (int i = 2; i > 0; i--) {
              requests[i].start();
              requests[i].pReady(0);
            }
            inter.send(new int[] {99}, 1, MPI.INT, 0, 5);
          } else {
            int[] plain = {0};
            inter.recv(plain, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            assertThat(plain).containsExactly(99);
            Arrays.setAll(data, _ -> new int[1]);
            Arrays.setAll(requests, i -> inter.pRecvInit(data[i], 1, 1, MPI.INT, 0, 5));
            requests[0].free();
            Prequest.startAll(new Prequest[] {requests[1], requests[2]});
          }
          Request.waitAll(requests);
          assertThat(new int[] {data[1][0], data[2][0]}).containsExactly(11, 12);
        });
  }

  @Test
  void threadsMarkPartitionsWhileAnotherWaits() {
    ApiJob.run(
        1,
        world -> {
          long[] from = new long[4];
          long[] to = new long[4];
          Prequest send = world.pSendInit(from, 4, 1, MPI.LONG, 0, 0);
          Prequest receive = world.pRecvInit(to, 1, 4, MPI.LONG, 0, 0);
          Prequest[] both = {send, receive};
          Prequest.startAll(both);
          for (int partition : new int[] {0, 1, 2, 3}) {
            Thread.ofPlatform()
                .start(
                    () -> {
                      from[partition] = partition + 1L;
                      send.pReady(partition);
                    });
          }
          Request.waitAll(both);
          assertThat(to).containsExactly(1, 2, 3, 4);
        });
  }

  @Test
  void misuseIsRefusedAndLeavesTheRequestUsable() {
    ApiJob.run(
        1,
        world -> {
          int[] data = {1, 2, 3, 4};
          assertFails(MPI.ERR_RANK, () -> world.pRecvInit(data, 1, 1, MPI.INT, MPI.ANY_SOURCE, 0));
          assertFails(MPI.ERR_TAG, () -> world.pRecvInit(data, 1, 1, MPI.INT, 0, MPI.ANY_TAG));
          assertFails(MPI.ERR_ARG, () -> world.pSendInit(data, -1, 1, MPI.INT, 0, 0));
          assertFails(MPI.ERR_COUNT, () -> world.pSendInit(data, 4, 1L << 62, MPI.INT, 0, 0));
          assertFails(MPI.ERR_BUFFER, () -> world.pSendInit(data, 3, 2, MPI.INT, 0, 0));
          int[] into = new int[4];
          Prequest send = world.pSendInit(data, 2, 2, MPI.INT, 0, 0);
          Prequest receive = world.pRecvInit(into, 3, 1, MPI.INT, 0, 0);
          assertFails(MPI.ERR_REQUEST, () -> send.pReady(0));
          assertThat(receive.pArrived(0)).isTrue();
          Prequest.startAll(new Prequest[] {send, receive});
          assertFails(MPI.ERR_REQUEST, () -> receive.pReady(0));
          assertFails(MPI.ERR_REQUEST, () -> send.pArrived(0));
          assertFails(MPI.ERR_REQUEST, send::free);
          assertFails(MPI.ERR_REQUEST, receive::cancel);
          assertFails(MPI.ERR_ARG, () -> receive.pArrived(3));
          assertFails(MPI.ERR_ARG, () -> send.pReadyList(new int[] {0, 2}));
          assertFails(MPI.ERR_ARG, () -> send.pReadyList(new int[] {1, 1}));
          assertFails(MPI.ERR_ARG, () -> send.pReadyRange(1, 0));
          send.pReadyRange(0, 1);
          send.waitFor();
          assertFails(MPI.ERR_TRUNCATE, receive::waitFor);
          assertThat(into).containsExactly(1, 2, 3, 0);
        });
  }

  @Test
  void nobodyAsThePeerFinishesAtOnce() {
    ApiJob.run(
        1,
        world -> {
          Prequest send = world.pSendInit(new int[2], 2, 1, MPI.INT, MPI.PROC_NULL, 0);
          Prequest receive = world.pRecvInit(new int[2], 2, 1, MPI.INT, MPI.PROC_NULL, 0);
          Prequest.startAll(new Prequest[] {send, receive});
          send.pReadyRange(0, 1);
          send.waitFor();
          assertThat(receive.pArrived(1)).isTrue();
          assertThat(receive.waitStatus().getSource()).isEqualTo(MPI.PROC_NULL);
        });
  }

  @Test
  void aRunHoldsItsArenaAndEndsWithARevoke() {
    ApiJob.run(
        1,
        world -> {
          for (Intracomm comm : new Intracomm[] {world.dup(), world}) {
            try (Arena arena = Arena.ofConfined()) {
              Prequest receive = comm.pRecvInit(arena.allocate(8), 2, 1, MPI.INT, 0, 0);
              receive.start();
              assertThatIllegalStateException().isThrownBy(arena::close);
              comm.revoke();
              assertFails(MPI.ERR_REVOKED, receive::waitFor);
            }
          }
        });
  }

  @Test
  void aSenderThatDiesMidwayFailsTheReceive() {
    ApiJob.run(
        ThreadJob.of(2).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          if (world.getRank() == 0) {
            Prequest send = world.pSendInit(new int[2], 2, 1, MPI.INT, 1, 0);
            send.start();
            send.pReady(0);
            world.barrier();
            throw new ThreadJob.Vanish();
          }
          Prequest receive = world.pRecvInit(new int[2], 2, 1, MPI.INT, 0, 0);
          receive.start();
          world.barrier();
          assertFails(
              MPI.ERR_PROC_FAILED,
              () -> {
                while (!receive.pArrived(1)) {}
              });
        });
  }
}
