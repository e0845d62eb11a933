package dev.rankwire.runtime.error;

/** An error on its way to a communicator's error handler. */
public final class MpiFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorClass errorClass;

  public MpiFailure(ErrorClass errorClass, String message) {
    super(message);
    this.errorClass = errorClass;
  }

  public MpiFailure(ErrorClass errorClass, String message, Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  public ErrorClass errorClass() {
    return errorClass;
  }
}
