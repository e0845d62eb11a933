package dev.rankwire.runtime.transport.verbs.ibv;

/** A native call failed. The message names the call and the system's reason. */
@SuppressWarnings("OverrideThrowableToString")
public final class VerbsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  VerbsException(String call, int errno) {
    super(call + ": " + Libc.describe(errno));
    this.errno = errno;
  }

  /** The message alone, which reads well inside another. */
  @Override
  public String toString() {
    return String.valueOf(getMessage());
  }

  /** Whether the kernel refused to pin memory. It says EPERM when the limit is zero. */
  public boolean isOutOfMemory() {
    return errno == Constants.ENOMEM || errno == Constants.EPERM;
  }
}
