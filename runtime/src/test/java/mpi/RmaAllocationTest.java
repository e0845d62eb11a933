package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class RmaAllocationTest {
  @Test
  void putsAndGetsOnSharedMemoryAllocateNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int rounds = 50;
    ApiJob.run(
        2,
        world -> {
          Win win = Win.allocate(Long.BYTES, 1, MPI.INFO_NULL, world);
          long[] value = {7};
          long[] back = {0};
          int other = 1 - world.getRank();
          win.lockAll(0);
          // Classes load in the first batches, so the best one counts.
          long least = Long.MAX_VALUE;
          for (int batch = 0; batch < 20; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < rounds; round++) {
              win.put(value, 1, MPI.LONG, other, 0, 1, MPI.LONG);
              win.flush(other);
              win.get(back, 1, MPI.LONG, other, 0, 1, MPI.LONG);
              win.flush(other);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
          }
          win.unlockAll();
          win.free();
          assertThat(back).containsExactly(7);
          assertThat(least).isLessThan(rounds);
        });
  }
}
