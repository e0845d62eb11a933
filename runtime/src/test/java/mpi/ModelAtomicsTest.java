package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Opcode;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import dev.rankwire.runtime.window.RmaPath;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The model's atomics exclude neither the processor nor another card. */
class ModelAtomicsTest extends DeviceAtomicsContract {
  @AutoClose final ModelFabric fabric = new ModelFabric(Profile.MLX5, 3, 2, 1);

  @Override
  ThreadJob job() {
    return fabric.job(3);
  }

  @Override
  int turns() {
    return 60;
  }

  @Test
  void aSegmentThatAnotherRankMapsIsLeftToTheProcessors() {
    countWithoutTheDevice(fabric.attach(ThreadJob.inPods(0, 0, 1).with("TRANSPORTS", "shm,verbs")));
  }

  @Test
  void atomicsThatACardLacksOrFailsAreNotUsed() {
    fabric.node(0).card(0).fail(Opcode.COMPARE_AND_SWAP);
    countWithoutTheDevice(job());
    try (ModelFabric plain = new ModelFabric(Profile.IGNORES_INLINE, 3, 1, 1)) {
      countWithoutTheDevice(plain.job(3));
    }
  }

  @Test
  void aCardThatFailsLaterGivesEveryOriginAnError() {
    run(
        world -> {
          Win win = Win.allocate(8, 8, MPI.INFO_NULL, world);
          win.setErrhandler(MPI.ERRORS_RETURN);
          world.barrier();
          fabric.node(0).card(0).fail(Opcode.COMPARE_AND_SWAP);
          win.lockAll(0);
          ApiJob.assertFails(
              MPI.ERR_OTHER,
              () -> {
                win.accumulate(new long[] {1}, 1, MPI.LONG, 0, 0, 1, MPI.LONG, MPI.MAX);
                win.flush(0);
              });
          win.unlockAll();
          win.free();
        });
  }

  private static void countWithoutTheDevice(ThreadJob job) {
    ApiJob.run(
        job,
        MPI.THREAD_SINGLE,
        world -> {
          Win win = Win.allocate(8, 8, MPI.INFO_NULL, world);
          win.fence(0);
          win.accumulate(new long[] {1}, 1, MPI.LONG, 0, 0, 1, MPI.LONG, MPI.SUM);
          win.fence(0);
          assertThat(win.getBuffer().getLong(0)).isEqualTo(world.getRank() == 0 ? 3 : 0);
          assertThat(win.window().accesses(RmaPath.RDMA)).isZero();
          win.free();
        });
  }
}
