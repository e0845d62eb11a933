package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.rankwire.runtime.memory.BlockAllocator;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SendReceiveRequestTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 100_000})
  void aRingPassesItsBuffersOn(int count) {
    ApiJob.run(
        3,
        world -> {
          int next = (world.getRank() + 1) % 3;
          int previous = (world.getRank() + 2) % 3;
          int[] mine = new int[count];
          int[] got = new int[count];
          Arrays.fill(mine, world.getRank());
          Status status =
              world
                  .iSendRecv(mine, count, MPI.INT, next, 4, got, count, MPI.INT, MPI.ANY_SOURCE, 4)
                  .waitStatus();
          assertThat(status.getSource()).isEqualTo(previous);
          assertThat(status.getCount(MPI.INT)).isEqualTo(count);
          Request.waitAll(
              new Request[] {world.iSendRecvReplace(got, count, MPI.INT, next, 5, previous, 5)});
          assertThat(Arrays.stream(got).distinct()).containsExactly(next);
        });
  }

  /** A C program's JVM has a small heap, whatever the size of its messages. */
  @Test
  void whatIsReplacedIsCopiedOutsideTheHeapAndFreed() {
    ApiJob.run(
        1,
        world -> {
          ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
          BlockAllocator blocks = world.state().messenger.blocks();
          byte[] data = new byte[16 << 20];
          byte[] got = new byte[data.length];
          data[data.length - 1] = 7;
          long used = blocks.usedBytes();
          long allocated = threads.getCurrentThreadAllocatedBytes();
          world.sendRecvReplace(data, data.length, MPI.BYTE, 0, 0, 0, 0);
          world.iSendRecvReplace(data, data.length, MPI.BYTE, 0, 0, 0, 0).waitFor();
          world.iSendRecvReplace(data, data.length, MPI.BYTE, 0, 0, MPI.PROC_NULL, 0).free();
          world.recv(got, got.length, MPI.BYTE, 0, 0);
          assertThat(threads.getCurrentThreadAllocatedBytes() - allocated).isLessThan(data.length);
          assertThat(world.iProbe(0, 0)).isNull();
          assertThat(blocks.usedBytes()).isEqualTo(used);
          assertThat(got[got.length - 1]).isEqualTo((byte) 7);
        });
  }

  @Test
  void itFinishesOnlyWithBothHalves() {
    ApiJob.run(
        1,
        world -> {
          int[] data = new int[100_000];
          Request both =
              world.iSendRecv(data, data.length, MPI.INT, 0, 0, null, 0, MPI.INT, MPI.PROC_NULL, 0);
          Request[] requests = {null, both, world.iSend(data, 0, MPI.INT, MPI.PROC_NULL, 0)};
          assertFails(MPI.ERR_REQUEST, both::cancel);
          assertThat(Request.getStatusAll(requests)).isNull();
          assertThat(Request.getStatusAny(requests)).returns(2, Status::getIndex);
          assertThat(Request.getStatusAny(new Request[] {both})).isNull();
          world.recv(data.clone(), data.length, MPI.INT, 0, 0);
          while (Request.getStatusAll(requests) == null) {}
          assertThat(Request.getStatusSome(requests))
              .extracting(Status::getIndex)
              .containsExactly(1, 2);
          assertThat(both.isNull()).isFalse();
          assertThat(both.waitStatus().getSource()).isEqualTo(MPI.PROC_NULL);
          Request.waitAll(requests);
          assertThat(Request.getStatusSome(requests)).isNull();
          assertThat(Request.getStatusAll(requests)).hasSize(3);
          assertFails(
              MPI.ERR_TRUNCATE,
              world.iSendRecv(data, 2, MPI.INT, 0, 0, new int[1], 1, MPI.INT, 0, 0)::waitFor);
        });
  }
}
