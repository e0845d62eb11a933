package dev.rankwire.mpj;

import dev.rankwire.runtime.messaging.progress.Progress;
import mpi.Errhandler;
import mpi.MPI;
import mpi.MPIException;

/** This rank, from {@code Init} to {@code Finalize}. */
public final class World {
  static final Outbox OUTBOX = new Outbox();

  /** MPJ Express's clock is the time of day, so programs compare it between ranks. */
  private static final double EPOCH_SECONDS = System.currentTimeMillis() / 1e3 - MPI.wtime();

  private static volatile boolean running;

  /**
   * Of the buffer for buffered sends, or -1. Their copies are the {@link Outbox}'s all the same.
   */
  private static volatile long attachedBytes = -1;

  private World() {}

  /** Returns the program's own arguments. */
  public static String[] ownArguments(String[] args) {
    return LauncherArguments.strip(Errors.given(args, "the array of arguments"));
  }

  /** Returns the world. MPJ Express lets a program start again after it has finished. */
  public static synchronized Communicator start() {
    boolean again = MPI.isInitialized();
    if (!again) {
      join();
    }
    running = true;
    // Messages that were never received must not turn up in a later world.
    return new Communicator(again ? MPI.COMM_WORLD.dup() : MPI.COMM_WORLD);
  }

  /** The rank stays in the job until it exits, since it may {@link #start} again. */
  public static synchronized void finish() {
    checkRunning();
    // After this, no rank will receive what is still in the outbox.
    MPI.COMM_WORLD.barrier();
    running = false;
    OUTBOX.clear();
  }

  private static void join() {
    try {
      // Threads may call at any level, and this one is the fastest while only one does.
      MPI.Init(new String[0]);
    } catch (MPIException e) {
      throw Errors.of(e);
    }
    Errhandler throwing =
        Errhandler.create(
            (_, error) -> {
              throw Errors.of(error);
            });
    MPI.COMM_WORLD.setErrhandler(throwing);
    MPI.COMM_SELF.setErrhandler(throwing);
    Runtime.getRuntime().addShutdownHook(new Thread(World::leave, "rankwire-finalize"));
  }

  /** A rank that has not finished must be seen to have failed. */
  private static void leave() {
    if (!running) {
      MPI.Finalize();
    }
  }

  public static boolean isRunning() {
    return running;
  }

  public static boolean isMainThread() {
    return !running || MPI.isThreadMain();
  }

  public static double seconds() {
    return EPOCH_SECONDS + MPI.wtime();
  }

  public static double tick() {
    return Math.ulp(seconds());
  }

  public static String host() {
    return MPI.getProcessorName();
  }

  /** Sets the longest buffered send, or with -1 allows none. */
  public static void attach(long bytes) {
    attachedBytes = bytes;
  }

  /** Advances all transfers once, and says whether any moved. */
  static boolean poll() {
    Progress progress = Internals.progressOf(MPI.COMM_WORLD);
    progress.enter();
    try {
      return progress.poll();
    } finally {
      progress.exit();
    }
  }

  static void checkAttached(long bytes) {
    if (bytes > attachedBytes) {
      throw Errors.of(
          "a buffered send of %d bytes needs a buffer of that size from MPI.Buffer_attach"
              .formatted(bytes));
    }
  }

  static void checkRunning() {
    if (!running) {
      throw Errors.of(
          MPI.isInitialized() ? "MPI.Finalize has been called" : "MPI.Init has not been called");
    }
  }
}
