package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.membership.CommunicatorCreation;
import dev.rankwire.runtime.membership.GroupCreation;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.buffered.BufferedSends;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.CallSite;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.recovery.Recovery;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One rank while it is in its job, with its world and sessions. Every handle that communicates
 * belongs to one.
 */
final class RankState {
  /** Lets the launcher's report of a dead rank come before those of the ranks that miss it. */
  private static final Duration FAILURE_REPORT_DELAY = Duration.ofSeconds(1);

  final Messenger messenger;
  final Progress progress;
  final CommunicatorCreation creator;
  final GroupCreation fromGroups;
  final Recovery recovery;
  final DynamicProcesses dynamic;
  final Intracomm world;
  final Intracomm self;
  final Membership alone;

  private final Rank rank;
  private final Membership everyone;
  private final BufferedSends bufferedSends;

  /** Those of communicators and sessions. Guarded by the progress lock. */
  private final Set<BufferedSends> otherBuffers = new HashSet<>();

  /** The program's open sessions, oldest first. */
  private final List<Session> sessions = new CopyOnWriteArrayList<>();

  private final long startedNanos = System.nanoTime();

  /** What the world's communicators and groups belong to, between Init and Finalize. */
  private volatile @Nullable Session worldModel;

  private volatile Thread mainThread = Thread.currentThread();
  private volatile boolean finished;

  /** The two communicators stay null until {@link #startWorld}. */
  RankState(Rank rank, Intracomm world, Intracomm self) {
    this.rank = rank;
    this.world = world;
    this.self = self;
    messenger = rank.messenger();
    progress = rank.progress();
    recovery = new Recovery(rank);
    creator = new CommunicatorCreation(rank, recovery.failedDisconnects());
    dynamic = new DynamicProcesses(rank, creator, recovery.failedDisconnects(), this);
    bufferedSends = new BufferedSends(messenger, progress);
    progress.enter();
    try {
      everyone = Membership.predefined(rank, rank.world());
      alone = Membership.predefined(rank, rank.self());
      fromGroups = new GroupCreation(rank, creator);
      recovery.register(everyone);
      recovery.register(alone);
      recovery.start();
    } finally {
      progress.exit();
    }
  }

  /** Initializes two null communicators as the rank's world and self. */
  static RankState open(Rank rank, int threadLevel, Intracomm world, Intracomm self) {
    RankState state = new RankState(rank, world, self);
    state.startWorld(threadLevel);
    return state;
  }

  void startWorld(int threadLevel) {
    Session model = new Session(threadLevel, Errhandler.FATAL);
    mainThread = Thread.currentThread();
    bind(model.own, model, Errhandler.FATAL, alone);
    bind(world, model, Errhandler.FATAL, everyone);
    bind(self, model, Errhandler.FATAL, alone);
    worldModel = model;
    world.setName("MPI_COMM_WORLD");
    self.setName("MPI_COMM_SELF");
    dynamic.meetParents();
  }

  Session open(int threadLevel, Errhandler errhandler) {
    Session session = new Session(threadLevel, errhandler);
    bind(session.own, session, Errhandler.create((_, error) -> session.handle(this, error)), alone);
    sessions.add(session);
    return session;
  }

  private void bind(Comm comm, Session session, Errhandler errhandler, Membership membership) {
    progress.enter();
    try {
      comm.belongTo(this, session, errhandler);
      comm.bind(this, membership);
    } finally {
      progress.exit();
    }
  }

  void close(Session session) {
    session.own.run(
        () -> {
          // Otherwise a message in the process's buffer may be one that is received only later.
          if (sessions.size() + (worldModel == null ? 0 : 1) == 1) {
            bufferedSends.drain();
          }
          List.copyOf(session.communicators).forEach(Comm::end);
        });
    sessions.remove(session);
  }

  /** Finalize, in a process that stays in the job for its sessions. */
  void endWorld() {
    deletePredefinedAttributes();
    close(Objects.requireNonNull(worldModel));
    worldModel = null;
    world.belongTo(null, null, Errhandler.FATAL);
    self.belongTo(null, null, Errhandler.FATAL);
  }

  /** Finalize, in a process that then leaves the job. */
  void finish() {
    deletePredefinedAttributes();
    try {
      leave();
    } catch (MpiFailure e) {
      throw world.fail(e);
    } finally {
      finished = true;
    }
  }

  private void deletePredefinedAttributes() {
    self.deleteAttributes();
    world.deleteAttributes();
  }

  /** Leaves the job, once every rank does. */
  void leave() {
    progress.enter();
    try {
      bufferedSends.drain();
      List.copyOf(otherBuffers).forEach(BufferedSends::drain);
      dynamic.finish();
    } finally {
      progress.exit();
    }
    rank.finish();
  }

  static MpiFailure notRunning(@Nullable RankState state) {
    return new MpiFailure(
        ErrorClass.OTHER,
        state == null && !MPI.isFinalized()
            ? "MPI.Init has not been called"
            : "MPI.Finalize has been called");
  }

  /** Whether the world or a session is open. */
  boolean isInUse() {
    return !finished && (worldModel != null || !sessions.isEmpty());
  }

  /**
   * Stands in for the communicator of a call that has none. The standard has named both predefined
   * ones for that, so it is self if that has been given a handler, and else the world. Where there
   * is no world, it is the oldest session's own.
   */
  Intracomm fallback() {
    if (worldModel != null) {
      return self.hasDefaultErrhandler() ? world : self;
    }
    return sessions.stream().findFirst().map(session -> session.own).orElse(world);
  }

  /** Handles an error that belongs to no communicator, and returns what the caller must throw. */
  MPIException raise(MpiFailure failure) {
    return fallback().fail(failure);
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
    return Objects.requireNonNull(fallback().session()).threadLevel;
  }

  boolean isMainThread() {
    return Thread.currentThread().equals(mainThread);
  }

  BufferedSends bufferedSends() {
    return bufferedSends;
  }

  /** A buffer for a communicator, which is drained before the rank leaves. Needs the lock. */
  BufferedSends newBuffer() {
    BufferedSends buffer = new BufferedSends(messenger, progress);
    otherBuffers.add(buffer);
    return buffer;
  }

  /** Waits until its sends have left. Needs the lock. */
  void freeBuffer(BufferedSends buffer) {
    buffer.drain();
    otherBuffers.remove(buffer);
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
    if (CallSite.isFromC(frames)) {
      CallSite site = CallSite.withCaller(frames);
      String line = site.line().isEmpty() ? "" : " at " + site.line();
      return site.call().startsWith("MPI") ? " (in " + site.call() + line + ")" : "";
    }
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
