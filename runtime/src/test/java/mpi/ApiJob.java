package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Runs ranks as threads, each with a world of its own whose errors are thrown. */
final class ApiJob {
  private ApiJob() {}

  static void run(int ranks, Body<Intracomm> body) {
    run(ThreadJob.of(ranks), MPI.THREAD_SINGLE, body);
  }

  static void run(ThreadJob job, int threadLevel, Body<Intracomm> body) {
    job.launch(
        bootstrap -> {
          Rank rank = new Rank(bootstrap, job.newRegistry(), threadLevel == MPI.THREAD_MULTIPLE);
          RankState state = RankState.open(rank, threadLevel, new Intracomm(), new Intracomm());
          state.world.setErrhandler(MPI.ERRORS_RETURN);
          state.self.setErrhandler(MPI.ERRORS_RETURN);
          try {
            body.run(state.world);
          } catch (ThreadJob.Vanish expected) {
            rank.abandon();
            bootstrap.leave();
            return;
          }
          if (!state.isFinished()) {
            state.finish();
          }
        });
  }

  static MPIException assertFails(int errorClass, ThrowingCallable call) {
    MPIException error = catchThrowableOfType(MPIException.class, call);
    assertThat(error).as("a failure with " + MPI.getErrorString(errorClass)).isNotNull();
    assertThat(error.getErrorClass()).as(error.getMessage()).isEqualTo(errorClass);
    return error;
  }
}
