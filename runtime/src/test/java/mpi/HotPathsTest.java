package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.rankwire.runtime.testing.ThreadJob;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts that messages take must change nothing that a program can see. */
class HotPathsTest {
  /** Rank 0's messages lie unread in rank 1's inbox when {@code receiver} starts. */
  private static void withWaitingMessages(
      ThreadJob.Body<Intracomm> before, int[] tags, ThreadJob.Body<Intracomm> receiver) {
    CountDownLatch ready = new CountDownLatch(1);
    CountDownLatch sent = new CountDownLatch(1);
    ApiJob.run(
        2,
        world -> {
          world.barrier();
          if (world.getRank() == 0) {
            ready.await();
            for (int i = 0; i < tags.length; i++) {
              world.send(new int[] {i, i}, 2, MPI.INT, 1, tags[i]);
            }
            sent.countDown();
          } else {
            before.run(world);
            ready.countDown();
            sent.await();
            receiver.run(world);
          }
        });
  }

  private static int receive(Intracomm world, int tag) {
    int[] message = new int[3];
    Status status = world.recv(message, 3, MPI.INT, 0, tag);
    assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
        .containsExactly(0, tag, 2);
    return message[0];
  }

  @ParameterizedTest
  @ValueSource(ints = {5, MPI.ANY_TAG})
  void aBlockingReceiveLeavesAnEarlierReceiveItsMessage(int earlierTag) {
    int[] first = {-1, -1};
    Request[] earlier = new Request[1];
    withWaitingMessages(
        world -> earlier[0] = world.iRecv(first, 2, MPI.INT, 0, earlierTag),
        new int[] {5, 5},
        world -> {
          assertThat(receive(world, 5)).isEqualTo(1);
          earlier[0].waitFor();
          assertThat(first).containsExactly(0, 0);
        });
  }

  @Test
  void aBlockingReceiveTakesAnUnexpectedMessageBeforeTheNextInTheInbox() {
    withWaitingMessages(
        _ -> {},
        new int[] {5, 6, 5},
        world ->
            assertThat(List.of(receive(world, 6), receive(world, 5), receive(world, 5)))
                .containsExactly(1, 0, 2));
  }

  @Test
  void theNextMessageInTheInboxIsTruncatedLikeAnyOther() {
    withWaitingMessages(
        _ -> {},
        new int[] {5, 5},
        world -> {
          int[] message = {-1, -1};
          assertFails(MPI.ERR_TRUNCATE, () -> world.recv(message, 1, MPI.INT, 0, 5));
          assertThat(message).containsExactly(0, -1);
          assertThat(receive(world, 5)).isEqualTo(1);
        });
  }

  @Test
  void aBurstOfSendsArrivesInOrderWhileItsSenderComputes() {
    int count = 50;
    CountDownLatch received = new CountDownLatch(1);
    ApiJob.run(
        ThreadJob.of(2).with("TRANSPORTS", "tcp"),
        MPI.THREAD_SINGLE,
        world -> {
          world.barrier();
          if (world.getRank() == 1) {
            for (int i = 0; i < count; i++) {
              assertThat(receive(world, 0)).isEqualTo(i);
            }
            received.countDown();
            return;
          }
          Request[] sends =
              IntStream.range(0, count)
                  .mapToObj(i -> world.iSend(new int[] {i, i}, 2, MPI.INT, 1, 0))
                  .toArray(Request[]::new);
          assertThat(received.await(60, TimeUnit.SECONDS)).isTrue();
          Request.waitAll(sends);
        });
  }

  @ParameterizedTest
  @CsvSource({"shm,false", "tcp,false", "shm,true"})
  void callsOnDirectBuffersAllocateNothing(String transport, boolean inArena) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int rounds = 50;
    ApiJob.run(
        ThreadJob.of(2).with("TRANSPORTS", transport),
        MPI.THREAD_SINGLE,
        world -> {
          Arena arena = Arena.ofShared();
          Object buffer = inArena ? arena.allocate(64 * Double.BYTES) : MPI.newDoubleBuffer(64);
          // Pools fill and classes load in the first batches, so the best one counts.
          long least = Long.MAX_VALUE;
          for (int batch = 0; batch < 20; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < rounds; round++) {
              world.bcast(buffer, 64, MPI.DOUBLE, round % 2);
              world.allReduce(buffer, 1, MPI.DOUBLE, MPI.SUM);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
          }
          arena.close();
          assertThat(least).isLessThan(rounds);
        });
  }
}
