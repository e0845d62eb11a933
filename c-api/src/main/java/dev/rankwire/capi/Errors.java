package dev.rankwire.capi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import mpi.Errhandler;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** Turns what an entry point throws into the code that its C function returns. */
final class Errors {
  private Errors() {}

  /**
   * The runtime has given its own errors to their handlers already. Any other goes to the handler
   * of {@code owner} here.
   */
  static int handle(String function, Throwable thrown, @Nullable Object owner) {
    MPIException error =
        thrown instanceof MPIException handled
            ? handled
            : Internals.raise(owner, failureOf(thrown));
    boolean returns =
        owner instanceof Errhandler given
            && given != MPI.ERRORS_ARE_FATAL
            && given != MPI.ERRORS_ABORT;
    if (!returns && !isRunning()) {
      // No handler can be set at such a time, and the initial one is fatal.
      System.err.println("rankwire: " + function + " failed with " + error.getMessage());
      Runtime.getRuntime().halt(1);
    }
    return CErrorCodes.of(error);
  }

  /** The tool interface returns plain classes, and calls no handler. */
  static int withoutHandler(Throwable thrown) {
    int errorClass =
        thrown instanceof MPIException error
            ? error.getErrorClass()
            : failureOf(thrown).errorClass().code();
    boolean badArgument =
        errorClass == MPI.ERR_ARG || errorClass == MPI.ERR_COMM || errorClass == MPI.ERR_WIN;
    return CErrorCodes.toC(badArgument ? ErrorClass.T_INVALID.code() : errorClass);
  }

  @SuppressWarnings("DoNotCallSuggester") // It is the whole body of such a function.
  static void refuse(String function) {
    throw new MpiFailure(
        ErrorClass.UNSUPPORTED_OPERATION,
        function + " is not part of Rankwire's MPI library; run this program on MPICH instead");
  }

  /** Whether there is a session, or MPI_Init has been called and MPI_Finalize has not. */
  private static boolean isRunning() {
    try {
      MPI.queryThread();
      return true;
    } catch (MPIException _) {
      return false;
    }
  }

  private static MpiFailure failureOf(Throwable thrown) {
    return switch (thrown) {
      case MpiFailure failure -> failure;
      case OutOfMemoryError _ -> new MpiFailure(ErrorClass.NO_MEM, thrown.toString(), thrown);
      default -> {
        StackTraceElement[] frames = thrown.getStackTrace();
        String place = frames.length == 0 ? "" : " at " + frames[0];
        yield new MpiFailure(ErrorClass.INTERN, thrown + place, thrown);
      }
    };
  }
}
