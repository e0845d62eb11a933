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

  /** The error for an exception that one of the program's callbacks threw. */
  public static MpiFailure fromCallback(String callback, Throwable thrown) {
    return new MpiFailure(ErrorClass.OTHER, callback + " threw " + thrown, thrown);
  }

  public ErrorClass errorClass() {
    return errorClass;
  }
}
