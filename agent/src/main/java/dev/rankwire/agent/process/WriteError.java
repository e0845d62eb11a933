package dev.rankwire.agent.process;

/** Why a write to a {@link Descriptor} failed. */
public record WriteError(int errno) {
  private static final int EPIPE = 32;

  public boolean isBrokenPipe() {
    return errno == EPIPE;
  }

  /** The C library's words, such as "No space left on device". */
  public String describe() {
    return Libc.describe(errno);
  }
}
