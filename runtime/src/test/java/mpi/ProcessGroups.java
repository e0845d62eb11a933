package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Runs several process groups as threads: parents and their children, or separate jobs. */
final class ProcessGroups {
  private ProcessGroups() {}

  static void run(ThreadJob job, Body<Intracomm> body) {
    ApiJob.run(job, MPI.THREAD_SINGLE, body);
  }

  static void run(ThreadJob job, Body<Intracomm> parents, Body<Intracomm> children) {
    run(job.spawning(group -> run(group, children)), parents);
  }

  /** Two jobs that know nothing of each other. */
  static void runBoth(
      ThreadJob one, Body<Intracomm> first, ThreadJob other, Body<Intracomm> second) {
    CompletableFuture<Void> beside =
        CompletableFuture.runAsync(() -> run(other, second), Thread.ofPlatform().daemon()::start);
    run(one, first);
    beside.join();
  }

  static DynamicProcesses dynamic(Comm comm) {
    return comm.state().dynamic;
  }

  static Intercomm parentOf(Intracomm world) {
    Intercomm parent = dynamic(world).parent();
    parent.setErrhandler(MPI.ERRORS_RETURN);
    return parent;
  }

  static Intercomm spawn(Intracomm comm, String pods) {
    String[] each = pods.split(" ", -1);
    return comm.spawn("threads", each, each.length, MPI.INFO_NULL, 0, null);
  }

  /** Every pair trades a short and a long message. */
  static void trade(Intracomm all, int longCount) {
    int rank = all.getRank();
    int size = all.getSize();
    for (int count : new int[] {1, longCount}) {
      int[] sent = IntStream.range(0, size * count).map(i -> rank + 100 * i).toArray();
      int[] got = new int[sent.length];
      all.allToAll(sent, count, MPI.INT, got, count, MPI.INT);
      assertThat(got)
          .isEqualTo(
              IntStream.range(0, size * count)
                  .map(i -> i / count + 100 * (rank * count + i % count))
                  .toArray());
    }
  }

  static TransportCounters countersOfLinkTo(Comm comm, int member) {
    return comm.call(
        () -> comm.state().messenger.linkTo(comm.membership().communicator(), member).traffic());
  }
}
