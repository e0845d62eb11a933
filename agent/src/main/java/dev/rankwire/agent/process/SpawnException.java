package dev.rankwire.agent.process;

import dev.rankwire.os.Errno;
import dev.rankwire.os.MissingFunctionException;

/** A process could not be started. */
public final class SpawnException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  public SpawnException(String message, int status) {
    super(message);
    this.status = status;
  }

  /** Returns the result of a call that fails only when the machine has run out of something. */
  static int unlessFailed(String function, int result) {
    if (result == -Errno.EMFILE) {
      throw new SpawnException(OpenFileLimit.describeReached(), 1);
    } else if (result < 0) {
      throw new SpawnException(function + " failed: " + Errno.describe(-result), 1);
    }
    return result;
  }

  /** The C library is too old. */
  static SpawnException of(MissingFunctionException missing) {
    return new SpawnException(missing.getMessage() + ". Rankwire needs glibc 2.29 or later", 1);
  }

  /** What a shell would exit with: 127 if there is no such command, 126 if it cannot run. */
  public int status() {
    return status;
  }
}
