package dev.rankwire.crds;

/** A manifest or job that cannot run. The message names the field and is meant for the user. */
public final class InvalidJobException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public InvalidJobException(String message) {
    super(message);
  }

  public InvalidJobException(String message, Throwable cause) {
    super(message, cause);
  }
}
