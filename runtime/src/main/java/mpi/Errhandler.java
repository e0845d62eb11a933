package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An error handler: {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_ABORT}, {@link
 * MPI#ERRORS_RETURN} or a function of the program's. Errors that belong to no communicator go to
 * the handler of {@link MPI#COMM_SELF} if that is not the default, and else to that of {@link
 * MPI#COMM_WORLD}. Where only sessions are open, they go to the oldest one's.
 */
public final class Errhandler {
  static final Errhandler FATAL = new Errhandler(null, null);
  static final Errhandler ABORT = new Errhandler(null, null);
  static final Errhandler RETURN = new Errhandler(null, null);

  /** The class of the handles that it is for. Null if it is predefined, as the function is. */
  private final @Nullable Class<?> kind;

  private final @Nullable BiConsumer<Object, MPIException> function;

  private Errhandler(@Nullable Class<?> kind, @Nullable BiConsumer<Object, MPIException> function) {
    this.kind = kind;
    this.function = function;
  }

  /** A handler that calls {@code function}. If that returns, the failed call throws the error. */
  public static Errhandler create(BiConsumer<Comm, MPIException> function) {
    return calling(Comm.class, function);
  }

  /**
   * The same for {@link File#setErrhandler}. For an error that belongs to no open file, the
   * function gets a {@link File} that {@link File#isNull}.
   */
  public static Errhandler createForFiles(BiConsumer<File, MPIException> function) {
    return calling(File.class, function);
  }

  /** The same for {@link Win#setErrhandler}. */
  public static Errhandler createForWindows(BiConsumer<Win, MPIException> function) {
    return calling(Win.class, function);
  }

  /** The same for a {@link Session}, which {@link Session#isNull} if it could not be opened. */
  public static Errhandler createForSessions(BiConsumer<Session, MPIException> function) {
    return calling(Session.class, function);
  }

  private static <H> Errhandler calling(Class<H> kind, BiConsumer<H, MPIException> function) {
    given(function, "the handler's function");
    return new Errhandler(kind, (handle, error) -> function.accept(kind.cast(handle), error));
  }

  boolean suitsCommunicators() {
    return kind == null || kind == Comm.class;
  }

  static Errhandler checkForFiles(@Nullable Errhandler handler) {
    return check(handler, File.class, "file", "createForFiles");
  }

  static Errhandler checkForWindows(@Nullable Errhandler handler) {
    return check(handler, Win.class, "window", "createForWindows");
  }

  static Errhandler checkForSessions(@Nullable Errhandler handler) {
    return check(handler, Session.class, "session", "createForSessions");
  }

  private static Errhandler check(
      @Nullable Errhandler handler, Class<?> kind, String noun, String factory) {
    if (handler == null || (handler.kind != null && handler.kind != kind)) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a " + noun + "'s error handler is predefined, or from Errhandler." + factory);
    }
    return handler;
  }

  /** For an error in making a handle that was to get this handler. Returns what to throw. */
  MPIException fail(MpiFailure failure) {
    MPIException error = MPIException.of(failure);
    Object unmade = kind == Session.class ? new Session(MPI.THREAD_SINGLE, this) : new Intracomm();
    if (kind == null || kind.isInstance(unmade)) {
      handle(unmade, MPI.lifeCycle().active(), error);
    }
    return error;
  }

  /** For a window or file, whose own communicator is {@code comm}. */
  void handle(Object handle, Comm comm, MPIException error) {
    handle(handle, comm.stateIfRunning(), error);
  }

  /** With no {@code state} there is no lock to give up, and no job to end. */
  void handle(Object handle, @Nullable RankState state, MPIException error) {
    BiConsumer<Object, MPIException> own = function;
    if (own == null) {
      if (this != RETURN && state != null) {
        state.abort(error);
      }
    } else if (state == null) {
      own.accept(handle, error);
    } else {
      state.progress.runUnlocked(() -> own.accept(handle, error));
    }
  }

  /** The error that a program asks a handler to be called with. */
  static MPIException errorOf(int errorCode) {
    String text = MPI.getErrorString(errorCode);
    return new MPIException(errorCode, text.isEmpty() ? "error code " + errorCode : text);
  }

  /** Handles an error that belongs to no communicator, and returns what the caller must throw. */
  static MPIException raise(MpiFailure failure) {
    return MPI.fallback().fail(failure);
  }

  static MPIException raise(ErrorClass errorClass, String message) {
    return raise(new MpiFailure(errorClass, message));
  }

  /** Runs the body of a call that belongs to no communicator. */
  static <T> T guard(Supplier<T> body) {
    try {
      return body.get();
    } catch (MpiFailure e) {
      throw raise(e);
    }
  }

  static void guard(Runnable body) {
    try {
      body.run();
    } catch (MpiFailure e) {
      throw raise(e);
    }
  }

  /** Refuses a null argument of a call that belongs to no communicator. */
  static <T> T given(@Nullable T argument, String what) {
    if (argument == null) {
      throw raise(ErrorClass.ARG, what + " is null");
    }
    return argument;
  }

  /** As {@link #given}, inside a call that hands its failures to a handler of its own. */
  static <T> T present(@Nullable T argument, String what) {
    if (argument == null) {
      throw new MpiFailure(ErrorClass.ARG, what + " is null");
    }
    return argument;
  }
}
