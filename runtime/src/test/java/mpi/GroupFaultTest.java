package mpi;

import static mpi.ApiJob.assertFails;
import static mpi.ProcessGroups.parentOf;
import static mpi.ProcessGroups.run;
import static mpi.ProcessGroups.spawn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import dev.rankwire.runtime.testing.ThreadJob.Vanish;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deaths and revokes in communicators that span process groups. */
class GroupFaultTest {
  @ParameterizedTest
  @ValueSource(strings = {"0", "1"})
  void aChildsRevokeArrivesThoughItFinalizesAtOnce(String pod) {
    run(
        ThreadJob.of(1),
        world -> {
          Intercomm child = spawn(world, pod);
          assertFails(MPI.ERR_REVOKED, () -> child.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0));
        },
        world -> parentOf(world).revoke());
  }

  /** Rank 1 takes part in the split and keeps nothing, as if rank 0's death had failed it there. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommunicatorThatSomeRanksNeverGotHoldsUpNoFinalize(boolean freed) {
    CyclicBarrier made = new CyclicBarrier(4);
    Body<Intracomm> both =
        all -> {
          if (all.getRank() == 1) {
            all.run(() -> all.state().creator.split(all.membership(), 0, 0));
            made.await();
            return;
          }
          Intracomm half = all.split(0, 0);
          made.await();
          if (all.getRank() == 0) {
            throw new Vanish();
          }
          if (freed) {
            half.free();
          }
        };
    run(
        ThreadJob.of(3).surviving(),
        world -> both.run(spawn(world, "0").merge(false)),
        world -> both.run(parentOf(world).merge(true)));
  }

  /** The parent revokes the old communicator just too late to keep the child from its copy. */
  @ParameterizedTest
  @ValueSource(strings = {"0", "1"})
  void aRankThatFailsToMakeACommunicatorTellsThoseThatHaveIt(String pod) {
    CyclicBarrier step = new CyclicBarrier(2);
    run(
        ThreadJob.of(1),
        world -> {
          Intercomm child = spawn(world, pod);
          Intracomm all = child.merge(false);
          all.barrier();
          Request copying = all.iDup().getRequest();
          int[] contexts = all.membership().contexts();
          all.run(() -> IntStream.of(contexts).forEach(all.state().messenger::revoke));
          assertFails(MPI.ERR_REVOKED, copying::waitFor);
          step.await();
          step.await();
          all.revoke();
          child.disconnect();
          step.await();
        },
        world -> {
          Intracomm all = parentOf(world).merge(true);
          all.barrier();
          step.await();
          assertThat(all.dup().getSize()).isEqualTo(2);
          step.await();
          world.state().finish();
          step.await();
        });
  }

  /** Rank 1 keeps nothing of the split. The others use it, and outlast a rank that died. */
  @Test
  void ranksThatUsedAHalfMadeCommunicatorWaitOnlyForEachOther() {
    CyclicBarrier made = new CyclicBarrier(4);
    AtomicBoolean childIsThrough = new AtomicBoolean();
    Body<Intracomm> both =
        all -> {
          if (all.getRank() == 1) {
            RankState state = all.state();
            all.run(
                () ->
                    state
                        .recovery
                        .failedDisconnects()
                        .announce(state.creator.split(all.membership(), 0, 0)));
            made.await();
            return;
          }
          Intracomm half = all.split(0, 0);
          made.await();
          if (all.getRank() == 0) {
            throw new Vanish();
          } else if (all.getRank() == 2) {
            half.send(null, 0, MPI.INT, 3, 0);
            half.disconnect();
            assertThat(childIsThrough).isTrue();
          } else {
            half.recv(null, 0, MPI.INT, 2, 0);
            half.send(null, 0, MPI.INT, 2, 0);
            childIsThrough.set(true);
          }
        };
    run(
        ThreadJob.of(3).surviving(),
        world -> both.run(spawn(world, "0").merge(false)),
        world -> both.run(parentOf(world).merge(true)));
  }

  /** The news of a death can overtake the dead rank's introduction. */
  @Test
  void aDeathIsRememberedUntilTheDeadRankHasBeenMet() {
    CountDownLatch noticed = new CountDownLatch(1);
    run(
        ThreadJob.of(1).surviving(),
        world -> {
          reportDeath(world, 1);
          assertThat(world.getFailed().getSize()).isZero();
          Intercomm children = spawn(world, "0 0");
          assertFails(
              MPI.ERR_PROC_FAILED, () -> children.recv(null, 0, MPI.INT, MPI.ANY_SOURCE, 0));
          noticed.countDown();
          throw new Vanish();
        },
        _ -> {
          noticed.await();
          throw new Vanish();
        });
  }

  /** As the agent would. Threads' groups each number their ranks from 0. */
  private static void reportDeath(Comm comm, int rankInJob) {
    ((ThreadBootstrap) comm.state().rank().bootstrap())
        .hear(new ControlMessage(Verb.LOST, rankInJob, "has vanished"));
  }
}
