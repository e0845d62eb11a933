package mpi;

import static mpi.ApiJob.assertFails;
import static mpi.ProcessGroups.parentOf;
import static mpi.ProcessGroups.spawn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Consumer;
import mpi.IntWindow.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows whose members come from several process groups, or die. */
class WindowLifeTest {
  /** Rank 0 has gone to repair the job, and so never makes the call that rank 1 waits for. */
  @ParameterizedTest
  @ValueSource(strings = {"fence", "free", "waitFor", "test", "complete", "put"})
  void noCallWaitsForASurvivorOnceAMemberHasDied(String call) {
    CyclicBarrier opened = new CyclicBarrier(3);
    ApiJob.run(
        ThreadJob.of(3).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          IntWindow window = IntWindow.open(Kind.ALLOCATED, 1, world);
          Group first = world.getGroup().incl(new int[] {0});
          opened.await();
          if (world.getRank() == 2) {
            throw new ThreadJob.Vanish();
          } else if (world.getRank() == 1) {
            assertFails(MPI.ERR_PROC_FAILED, () -> await(call, window, first));
          }
          assertThat(world.shrink().getSize()).isEqualTo(2);
        });
  }

  private static void await(String call, IntWindow window, Group first) {
    Win win = window.win();
    switch (call) {
      case "fence" -> win.fence(0);
      case "free" -> win.free();
      case "waitFor" -> {
        win.post(first, 0);
        win.waitFor();
      }
      case "test" -> {
        win.post(first, 0);
        while (!win.test()) {
          Thread.onSpinWait();
        }
      }
      case "complete" -> {
        win.start(first, 0);
        win.complete();
      }
      default -> {
        win.start(first, 0);
        window.put(0, 0, 1);
      }
    }
  }

  @Test
  void groupsFinalizeApartOnceTheirWindowsAndFilesAreGone(@TempDir Path folder) {
    CountDownLatch childHasEnded = new CountDownLatch(1);
    Consumer<Intercomm> work =
        inter -> {
          Intracomm all = inter.merge(false);
          all.setErrhandler(MPI.ERRORS_RETURN);
          Win.allocate(8, 1, MPI.INFO_NULL, all).free();
          assertFails(MPI.ERR_SIZE, () -> Win.allocate(-1, 1, MPI.INFO_NULL, all));
          String name = folder.resolve("file").toString();
          assertFails(MPI.ERR_NO_SUCH_FILE, () -> new File(all, name, MPI.MODE_RDONLY));
          new File(all, name, MPI.MODE_CREATE | MPI.MODE_RDWR).close();
          all.disconnect();
          inter.disconnect();
        };
    ProcessGroups.run(
        ThreadJob.of(1),
        world -> {
          work.accept(spawn(world, "0"));
          childHasEnded.await();
        },
        world -> {
          work.accept(parentOf(world));
          world.state().finish();
          childHasEnded.countDown();
        });
  }

  @Test
  void ranksOfAPodMapEachOthersSegmentsOnlyIfBothMay() {
    Consumer<Intracomm> swap =
        all -> {
          IntWindow window = IntWindow.open(Kind.ALLOCATED, 1, all);
          int other = 1 - all.getRank();
          window.win().fence(0);
          window.put(other, 0, 7 + other);
          window.win().fence(0);
          assertThat(window.contents()).containsExactly(7 + all.getRank());
          window.win().free();
        };
    ProcessGroups.run(
        ThreadJob.of(1)
            .spawning(
                group ->
                    ProcessGroups.run(
                        group.with("TRANSPORTS", "tcp"),
                        world -> swap.accept(parentOf(world).merge(true)))),
        world -> swap.accept(spawn(world, "0").merge(false)));
  }
}
