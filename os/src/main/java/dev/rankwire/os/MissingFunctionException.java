package dev.rankwire.os;

/** A function was called that the system's library is too old to have. */
public final class MissingFunctionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  MissingFunctionException(String function) {
    super("this system's libraries lack the function " + function);
  }
}
