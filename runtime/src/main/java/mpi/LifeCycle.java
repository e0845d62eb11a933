package mpi;

import dev.rankwire.runtime.bootstrap.BootstrapException;
import dev.rankwire.runtime.bootstrap.LauncherDetection;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.profile.Inspector;
import dev.rankwire.runtime.rank.Rank;
import org.jspecify.annotations.Nullable;

/**
 * When this process joins the job, and when it leaves. It joins at its first Init or session. It
 * leaves in Finalize, unless it has had a session: another may follow at any time, and joining
 * takes all ranks, so it then stays until it exits.
 */
final class LifeCycle {
  private volatile @Nullable RankState state;
  private volatile boolean initialized;
  private volatile boolean finalized;
  private volatile boolean staysUntilExit;

  synchronized void init(int threadLevel) {
    if (initialized) {
      throw Errhandler.raise(ErrorClass.OTHER, "MPI.Init may be called only once");
    }
    try {
      RankState joined = join(threadLevel == MPI.THREAD_MULTIPLE);
      joined.startWorld(threadLevel);
    } catch (MpiFailure e) {
      throw MPIException.of(e);
    }
    initialized = true;
  }

  void finalizeWorld() {
    RankState current = state;
    if (current == null || !initialized || finalized) {
      throw MPIException.of(RankState.notRunning(null));
    }
    try {
      if (staysUntilExit) {
        current.endWorld();
      } else {
        current.finish();
      }
    } finally {
      finalized = !current.world.isUsable();
    }
  }

  synchronized Session openSession(@Nullable Info info, @Nullable Errhandler errhandler) {
    Errhandler handler = Errhandler.guard(() -> Errhandler.checkForSessions(errhandler));
    try {
      String asked = Info.hints(info).get(ThreadLevels.KEY);
      // Any thread may call at every level. Only a program that asks pays for the mutex at once.
      int level = asked == null ? MPI.THREAD_MULTIPLE : ThreadLevels.named(asked);
      Session session = join(asked != null && level == MPI.THREAD_MULTIPLE).open(level, handler);
      if (!staysUntilExit) {
        staysUntilExit = true;
        Runtime.getRuntime().addShutdownHook(new Thread(MPI::leaveAtExit, "rankwire-finalize"));
      }
      return session;
    } catch (MpiFailure e) {
      throw handler.fail(e);
    }
  }

  boolean isInitialized() {
    return initialized;
  }

  boolean isFinalized() {
    return finalized;
  }

  /** The rank, while the world or a session is open. */
  @Nullable RankState active() {
    RankState current = state;
    return current != null && current.isInUse() ? current : null;
  }

  /** The rank, while the process is in the job. */
  @Nullable RankState joined() {
    RankState current = state;
    return current != null && !current.isFinished() ? current : null;
  }

  private RankState join(boolean concurrent) {
    RankState current = joined();
    if (current == null) {
      try {
        Rank rank =
            new Rank(
                LauncherDetection.fromEnvironment(System.getenv()), MPI.registry(), concurrent);
        current = new RankState(rank, MPI.COMM_WORLD, MPI.COMM_SELF);
        Inspector.serve(rank);
      } catch (BootstrapException e) {
        throw new MpiFailure(ErrorClass.OTHER, "cannot join the job: " + e.getMessage(), e);
      }
      state = current;
      Info.describeStart(MPI.INFO_ENV);
      Termination.tellLauncher(current);
    }
    return current;
  }

  /** A rank that exits with the world or a session open has not finalized, and fails the job. */
  void leave() {
    RankState current = joined();
    if (current != null && !current.isInUse()) {
      state = null;
      try {
        current.leave();
      } catch (MpiFailure e) {
        current.abort(MPIException.of(e));
      }
    }
  }
}
