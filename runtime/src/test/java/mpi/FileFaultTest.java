package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Vanish;
import java.nio.file.Path;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files and checkpoints in a job whose ranks survive each other. */
class FileFaultTest {
  private static final int RANKS = 3;
  private static final int VICTIM = 2;

  /** A barrier in which nobody polls. */
  private final CyclicBarrier barrier = new CyclicBarrier(RANKS);

  @TempDir Path folder;

  /** The victim's first message lets one survivor finish an exchange that the other cannot. */
  @Test
  void aDeathInTheMiddleOfACollectiveCallReachesEverySurvivor() {
    ApiJob.run(
        ThreadJob.of(RANKS).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          int rank = world.getRank();
          File file = new File(world, folder + "/data", MPI.MODE_CREATE | MPI.MODE_RDWR);
          barrier.await();
          Request write = MPI.REQUEST_NULL;
          for (boolean victimsTurn : new boolean[] {true, false}) {
            if (victimsTurn == (rank == VICTIM)) {
              write = file.iWriteAtAll(4L * rank, new int[] {rank}, 1L, MPI.INT);
            }
            barrier.await();
          }
          for (int round = 0; round < 10; round++) {
            assertThat(rank != VICTIM && write.test()).isFalse();
            barrier.await();
          }
          if (rank == VICTIM) {
            throw new Vanish();
          }
          assertFails(MPI.ERR_PROC_FAILED, write::waitFor);
          assertFails(MPI.ERR_PROC_FAILED, file::sync);
          file.writeAt(4L * rank, new int[] {rank}, 1, MPI.INT);
          assertFails(MPI.ERR_PROC_FAILED, file::close);
          assertThat(file.isNull()).isTrue();
          assertThat(world.isRevoked()).isFalse();
        });
  }

  @Test
  void aSaveThatARankMissesCommitsNothing() {
    ApiJob.run(
        ThreadJob.of(RANKS).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          Checkpoint checkpoint = Checkpoint.open(world, folder).register("step", new int[1]);
          checkpoint.save();
          barrier.await();
          if (world.getRank() == VICTIM) {
            throw new Vanish();
          }
          assertFails(MPI.ERR_PROC_FAILED, checkpoint::save);
        });
    assertThat(folder.resolve("checkpoint-0000000001/rank-2")).isRegularFile();
    assertThat(folder.resolve("checkpoint-0000000002")).doesNotExist();
  }
}
