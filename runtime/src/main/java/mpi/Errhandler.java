package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's error handler: {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_RETURN} or a
 * function of the program's. Errors that belong to no communicator go to the handler of {@link
 * MPI#COMM_WORLD}.
 */
public final class Errhandler {
  static final Errhandler FATAL = new Errhandler(null, null, null);
  static final Errhandler RETURN = new Errhandler(null, null, null);

  private final @Nullable BiConsumer<Comm, MPIException> function;
  private final @Nullable BiConsumer<File, MPIException> fileFunction;
  private final @Nullable BiConsumer<Win, MPIException> windowFunction;

  private Errhandler(
      @Nullable BiConsumer<Comm, MPIException> function,
      @Nullable BiConsumer<File, MPIException> fileFunction,
      @Nullable BiConsumer<Win, MPIException> windowFunction) {
    this.function = function;
    this.fileFunction = fileFunction;
    this.windowFunction = windowFunction;
  }

  /** A handler that calls {@code function}. If that returns, the failed call throws the error. */
  public static Errhandler create(BiConsumer<Comm, MPIException> function) {
    return new Errhandler(given(function, "the handler's function"), null, null);
  }

  /**
   * The same for {@link File#setErrhandler}. For an error that belongs to no open file, the
   * function gets a {@link File} that {@link File#isNull}.
   */
  public static Errhandler createForFiles(BiConsumer<File, MPIException> function) {
    return new Errhandler(null, given(function, "the handler's function"), null);
  }

  /** The same for {@link Win#setErrhandler}. */
  public static Errhandler createForWindows(BiConsumer<Win, MPIException> function) {
    return new Errhandler(null, null, given(function, "the handler's function"));
  }

  boolean suitsCommunicators() {
    return fileFunction == null && windowFunction == null;
  }

  static Errhandler checkForFiles(@Nullable Errhandler handler) {
    if (handler == null || handler.function != null || handler.windowFunction != null) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a file's error handler is predefined, or from Errhandler.createForFiles");
    }
    return handler;
  }

  static Errhandler checkForWindows(@Nullable Errhandler handler) {
    if (handler == null || handler.function != null || handler.fileFunction != null) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a window's error handler is predefined, or from Errhandler.createForWindows");
    }
    return handler;
  }

  void handle(Win window, Comm comm, MPIException error) {
    if (windowFunction != null) {
      unlocked(comm, () -> windowFunction.accept(window, error));
    } else if (this == FATAL) {
      comm.state().abort(error);
    }
  }

  void handle(File file, Comm comm, MPIException error) {
    if (fileFunction != null) {
      unlocked(comm, () -> fileFunction.accept(file, error));
    } else if (this == FATAL) {
      comm.state().abort(error);
    }
  }

  void handle(Comm comm, RankState state, MPIException error) {
    if (function != null) {
      state.progress.runUnlocked(() -> function.accept(comm, error));
    } else if (this == FATAL) {
      state.abort(error);
    }
  }

  /** A file's handler may be called while MPI is not running, when there is no lock. */
  private static void unlocked(Comm comm, Runnable handler) {
    if (comm.isUsable()) {
      comm.state().progress.runUnlocked(handler);
    } else {
      handler.run();
    }
  }

  /** Handles an error that belongs to no communicator, and returns what the caller must throw. */
  static MPIException raise(MpiFailure failure) {
    return MPI.COMM_WORLD.fail(failure);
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
