package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.ErrorCodes;
import dev.rankwire.runtime.error.MpiFailure;
import org.jspecify.annotations.Nullable;

/** An MPI error, thrown unless the error handler in force ends the job. It is unchecked. */
public final class MPIException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The error classes and codes of this process. */
  static final ErrorCodes CODES = new ErrorCodes();

  private final int errorCode;
  private final int errorClass;
  private transient Status @Nullable [] statuses;

  /** An error of class {@link MPI#ERR_OTHER}. */
  public MPIException(String message) {
    this(ErrorClass.OTHER.code(), message);
  }

  /** An error of class {@link MPI#ERR_OTHER}. */
  public MPIException(Throwable cause) {
    this(ErrorClass.OTHER.code(), cause.toString());
    initCause(cause);
  }

  /** An error with a predefined code, or one from {@link MPI#addErrorCode}. */
  public MPIException(int errorCode, String message) {
    super(message);
    this.errorCode = errorCode;
    this.errorClass = CODES.exists(errorCode) ? CODES.classOf(errorCode) : MPI.ERR_UNKNOWN;
  }

  static MPIException of(MpiFailure failure) {
    if (failure.getCause() instanceof MPIException fromCallback) {
      return fromCallback;
    }
    ErrorClass kind = failure.errorClass();
    MPIException error = new MPIException(kind.code(), kind.label() + ": " + failure.getMessage());
    error.initCause(failure.getCause());
    return error;
  }

  MPIException with(Status failed) {
    return with(new Status[] {failed.failed(errorCode)});
  }

  MPIException with(Status[] all) {
    statuses = all;
    return this;
  }

  /** The error's code, which for a predefined error is its class. */
  public int getErrorCode() {
    return errorCode;
  }

  /** One of the {@code MPI.ERR_} constants, or a class from {@link MPI#addErrorClass}. */
  public int getErrorClass() {
    return errorClass;
  }

  /**
   * After {@link MPI#ERR_IN_STATUS}, the statuses that the call would have returned: see {@link
   * Status#getError}. After one request or receive has failed, its status. Otherwise none.
   */
  public Status[] getStatuses() {
    return statuses == null ? new Status[0] : statuses.clone();
  }
}
