package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.membership.CommunicatorCreation;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.buffered.BufferedSends;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.recovery.Recovery;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One rank between Init and Finalize. Every handle that communicates belongs to one. */
final class RankState {
  /** Lets the launcher's report of a dead rank come before those of the ranks that miss it. */
  private static final Duration FAILURE_REPORT_DELAY = Duration.ofSeconds(1);

  final Messenger messenger;
  final Progress progress;
  final CommunicatorCreation creator;
  final Recovery recovery;
  final DynamicProcesses dynamic;
  final Intracomm world;
  final Intracomm self;

  private final Rank rank;
  private final BufferedSends bufferedSends;
  private final Thread mainThread = Thread.currentThread();
  private final int threadLevel;
  private final long startedNanos = System.nanoTime();
  private volatile boolean finished;

  private RankState(Rank rank, int threadLevel, Intracomm world, Intracomm self) {
    this.rank = rank;
    this.threadLevel = threadLevel;
    this.world = world;
    this.self = self;
    messenger = rank.messenger();
    progress = rank.progress();
    recovery = new Recovery(rank);
    creator = new CommunicatorCreation(rank, recovery.failedDisconnects());
    dynamic = new DynamicProcesses(rank, creator, recovery.failedDisconnects(), world, self);
    bufferedSends = new BufferedSends(messenger, progress);
  }

  /** Initializes two null communicators as the rank's world and self. */
  static RankState open(Rank rank, int threadLevel, Intracomm world, Intracomm self) {
    RankState state = new RankState(rank, threadLevel, world, self);
    state.progress.enter();
    try {
      world.bind(state, Membership.predefined(rank, rank.world()));
      self.bind(state, Membership.predefined(rank, rank.self()));
      state.recovery.start();
    } finally {
      state.progress.exit();
    }
    world.setName("MPI_COMM_WORLD");
    self.setName("MPI_COMM_SELF");
    state.dynamic.meetParents();
    return state;
  }

  void finish() {
    self.deleteAttributes();
    world.deleteAttributes();
    world.run(bufferedSends::drain);
    world.run(dynamic::finish);
    try {
      rank.finish();
    } catch (MpiFailure e) {
      throw world.fail(e);
    } finally {
      finished = true;
    }
  }

  static MpiFailure notRunning(@Nullable RankState state) {
    return new MpiFailure(
        ErrorClass.OTHER,
        state == null ? "MPI.Init has not been called" : "MPI.Finalize has been called");
  }

  boolean isFinished() {
    return finished;
  }

  Rank rank() {
    return rank;
  }

  /** The {@link System#nanoTime} at which all ranks had joined. */
  long startedNanos() {
    return startedNanos;
  }

  int threadLevel() {
    return threadLevel;
  }

  boolean isMainThread() {
    return Thread.currentThread().equals(mainThread);
  }

  BufferedSends bufferedSends() {
    return bufferedSends;
  }

  /** The request of a nonblocking call, which also advances all others. Needs the lock. */
  Request started(Comm comm, Operation operation) {
    progress.pollIfAwaited();
    return new Request(comm, operation);
  }

  /** Waits for an operation, releases it, and throws its failure. Needs the lock. */
  @CompilationRoot
  void complete(Operation operation) {
    progress.await(operation);
    progress.pollIfBusy();
    MpiFailure failure = operation.failure();
    operation.release();
    if (failure != null) {
      throw failure;
    }
  }

  void abort(int status, String cause) {
    rank.bootstrap().abort(status, cause);
  }

  /** Ends the job with one line about the error and the call that made it. */
  void abort(MPIException error) {
    if (error.getErrorClass() == MPI.ERR_PROC_FAILED
        || Arrays.stream(error.getStatuses())
            .anyMatch(status -> status.getError() == MPI.ERR_PROC_FAILED)) {
      try {
        Thread.sleep(FAILURE_REPORT_DELAY);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    int status = Math.clamp(error.getErrorClass(), 1, 125);
    abort(status, (error.getMessage() + callSite(error)).replaceAll("\\R", " "));
  }

  /** The outermost frame of this package, and the program's line that called it. */
  private static String callSite(Throwable error) {
    StackTraceElement[] frames = error.getStackTrace();
    for (int i = frames.length - 2; i >= 0; i--) {
      if (frames[i].getClassName().startsWith("mpi.")) {
        StackTraceElement caller = frames[i + 1];
        return " (in %s at %s:%d)"
            .formatted(frames[i].getMethodName(), caller.getFileName(), caller.getLineNumber());
      }
    }
    return "";
  }
}
