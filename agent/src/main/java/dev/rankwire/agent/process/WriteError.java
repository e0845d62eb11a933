package dev.rankwire.agent.process;

import dev.rankwire.os.Errno;

/** Why a write to a {@link Descriptor} failed. */
public record WriteError(int errno) {
  public boolean isBrokenPipe() {
    return errno == Errno.EPIPE;
  }

  /** The C library's words, such as "No space left on device". */
  public String describe() {
    return Errno.describe(errno);
  }
}
