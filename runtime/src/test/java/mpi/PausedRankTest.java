package mpi;

import static mpi.ApiJob.assertFails;
import static mpi.ProcessGroups.parentOf;
import static mpi.ProcessGroups.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Vanish;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** A rank that is paused or busy for longer than the time-out for connecting fails nothing. */
class PausedRankTest {
  private static final Duration PAUSE = Duration.ofMillis(1200);

  private static ThreadJob withShortTimeout(ThreadJob job) {
    return job.with("CONNECT_TIMEOUT_SECONDS", "1");
  }

  /** The link to rank 1 breaks before the pause, and the report of its death comes after it. */
  @Test
  void anAgreementDoesNotCountItsOwnRanksPause() {
    CountDownLatch agreed = new CountDownLatch(1);
    run(
        withShortTimeout(ThreadJob.of(2).surviving()),
        world -> {
          if (world.getRank() == 1) {
            agreed.await();
            throw new Vanish();
          }
          world.run(() -> world.state().messenger.sink().onPeerFailed(1, "connection reset"));
          Request agreement = world.iAgree(new int[] {1});
          Thread.sleep(PAUSE);
          assertThat(agreement.test()).isFalse();
          ((ThreadBootstrap) world.state().rank().bootstrap())
              .hear(new ControlMessage(Verb.LOST, 1, "was killed"));
          assertFails(MPI.ERR_PROC_FAILED, agreement::waitFor);
          agreed.countDown();
        });
  }

  /** The child first fills its parent's inbox, so that its revoke has to wait for room. */
  @Test
  void finalizeWaitsUntilABusyParentHasARevoke() {
    CountDownLatch parentIsBusy = new CountDownLatch(1);
    run(
        withShortTimeout(ThreadJob.of(1)),
        world -> {
          Intercomm child = ProcessGroups.spawn(world, "0");
          parentIsBusy.countDown();
          Thread.sleep(PAUSE);
          assertFails(MPI.ERR_REVOKED, () -> child.recv(null, 0, MPI.INT, 0, 1));
        },
        world -> {
          Intercomm parent = parentOf(world);
          parentIsBusy.await();
          while (parent.iSend(null, 0, MPI.INT, 0, 0).test()) {}
          parent.revoke();
        });
  }

  @Test
  void aSpawnWaitsForAChildThatIsSlowToStart() {
    run(
        withShortTimeout(ThreadJob.of(1))
            .spawning(
                children -> {
                  LockSupport.parkNanos(PAUSE.toNanos());
                  run(children, world -> parentOf(world).barrier());
                }),
        world -> {
          Intercomm child = ProcessGroups.spawn(world, "0");
          child.barrier();
          assertThat(child.getRemoteSize()).isOne();
        });
  }

  @Test
  void aSpawnWithATimeoutGivesUpOnAChildThatNeverConnects() {
    Info info = new Info();
    info.set("timeout", "1");
    run(
        ThreadJob.of(1).spawning(_ -> {}),
        world ->
            assertFails(
                MPI.ERR_SPAWN, () -> world.spawn("threads", new String[] {"0"}, 1, info, 0, null)));
  }
}
