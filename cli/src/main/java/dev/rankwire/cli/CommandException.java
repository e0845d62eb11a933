package dev.rankwire.cli;

/** Ends a command with one message for the user, and no stack trace. */
public final class CommandException extends RuntimeException {
  /** What {@code timeout} exits with. */
  public static final int TIMED_OUT = 124;

  private static final long serialVersionUID = 1L;

  private final int status;

  private CommandException(int status, String message) {
    super(message);
    this.status = status;
  }

  /** What the user gave cannot be right, whatever the cluster holds. */
  public static CommandException refused(String message) {
    return new CommandException(2, message);
  }

  public static CommandException failed(String message) {
    return new CommandException(1, message);
  }

  /** The same, with one more sentence. */
  public CommandException followedBy(String advice) {
    return new CommandException(
        status, String.valueOf(getMessage()).replaceFirst("\\.?$", ". ") + advice);
  }

  public int status() {
    return status;
  }
}
