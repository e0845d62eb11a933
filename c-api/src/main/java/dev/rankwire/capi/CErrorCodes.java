package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_ERR_IN_STATUS;
import static dev.rankwire.capi.Abi.MPI_ERR_LASTCODE;
import static dev.rankwire.capi.Abi.MPI_ERR_UNKNOWN;
import static dev.rankwire.capi.Abi.MPI_SUCCESS;

import dev.rankwire.runtime.error.ErrorClass;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * Error codes as C sees them. The lowest byte of a predefined one is its class, and the bits above
 * number its message, of which the latest are kept. Codes that a program adds follow {@code
 * MPI_ERR_LASTCODE}.
 */
final class CErrorCodes {
  private static final int CLASS_BITS = 8;
  private static final int CLASS_MASK = (1 << CLASS_BITS) - 1;
  private static final int MAX_SERIAL = (MPI_ERR_LASTCODE >> CLASS_BITS) - 1;
  private static final int KEPT_MESSAGES = 128;

  private record Kept(int code, String message) {}

  private static final @Nullable Kept[] RECENT = new Kept[KEPT_MESSAGES];
  private static int serial;

  private CErrorCodes() {}

  /** A code for which {@link #textOf} gives the error's message. */
  static synchronized int of(MPIException error) {
    int plain = toC(error.getErrorCode());
    String message = String.valueOf(error.getMessage());
    // Programs compare a result with MPI_ERR_IN_STATUS itself, as the standard lets them.
    if (plain == MPI_SUCCESS
        || plain >= MPI_ERR_LASTCODE
        || plain == MPI_ERR_IN_STATUS
        || message.equals(MPI.getErrorString(error.getErrorClass()))) {
      return plain;
    }
    // A handler and the call that failed must see one code.
    for (Kept kept : RECENT) {
      if (kept != null && (kept.code() & CLASS_MASK) == plain && kept.message().equals(message)) {
        return kept.code();
      }
    }
    serial = serial % MAX_SERIAL + 1;
    int code = serial << CLASS_BITS | plain;
    RECENT[serial % KEPT_MESSAGES] = new Kept(code, message);
    return code;
  }

  /** From a code or class of the runtime. */
  static int toC(int code) {
    ErrorClass[] classes = ErrorClass.values();
    if (code >= MPI.ERR_LASTCODE) {
      return code - MPI.ERR_LASTCODE + MPI_ERR_LASTCODE;
    }
    return code >= 0 && code < classes.length
        ? Abi.errorClass(classes[code].label())
        : MPI_ERR_UNKNOWN;
  }

  /** To a code or class of the runtime, or to -1, which the runtime refuses. */
  static int fromC(int code) {
    if (code >= MPI_ERR_LASTCODE) {
      return code - MPI_ERR_LASTCODE + MPI.ERR_LASTCODE;
    }
    for (ErrorClass each : ErrorClass.values()) {
      if (code >= 0 && Abi.errorClass(each.label()) == (code & CLASS_MASK)) {
        return each.code();
      }
    }
    return -1;
  }

  /** For {@code MPI_Error_string}. */
  static String textOf(int code) {
    Kept kept = kept(code);
    return kept != null ? kept.message() : MPI.getErrorString(fromC(code));
  }

  /** The error that a callback reports by returning a code. */
  static MPIException exception(int code) {
    return fromC(code) <= 0
        ? new MPIException("a callback returned " + code + ", which is no error code")
        : new MPIException(fromC(code), textOf(code));
  }

  private static synchronized @Nullable Kept kept(int code) {
    Kept kept = RECENT[(code >>> CLASS_BITS) % KEPT_MESSAGES];
    return kept != null && kept.code() == code ? kept : null;
  }
}
