package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.os.Errno;

/** A native call failed. The message names the call and the system's reason. */
@SuppressWarnings("OverrideThrowableToString")
public final class VerbsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  VerbsException(String call, int errno) {
    super(call + ": " + Errno.describe(errno));
    this.errno = errno;
  }

  /** Returns the result of a call into the C library, unless that is minus errno. */
  static long unlessFailed(String call, long result) {
    if (result < 0) {
      throw new VerbsException(call, (int) -result);
    }
    return result;
  }

  /** The message alone, which reads well inside another. */
  @Override
  public String toString() {
    return String.valueOf(getMessage());
  }

  /** Whether the kernel refused to pin memory. It says EPERM when the limit is zero. */
  public boolean isOutOfMemory() {
    return errno == Errno.ENOMEM || errno == Errno.EPERM;
  }

  /**
   * Whether memory or the device's objects, such as queue pairs, have run out. Intel's driver says
   * EOVERFLOW for those, and the limit of an RDMA cgroup gives EAGAIN.
   */
  public boolean isOutOfResources() {
    return isOutOfMemory() || errno == Errno.EAGAIN || errno == Errno.EOVERFLOW;
  }

  /** Whether a RoCE neighbour has not answered the kernel in time. The call may be repeated. */
  public boolean isTimeOut() {
    return errno == Errno.ETIMEDOUT;
  }
}
