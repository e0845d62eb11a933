package dev.rankwire.agent.process;

/** How a process ended, as {@code waitpid} encodes it. */
public record Exit(int waitStatus) {
  private int signal() {
    return waitStatus & 0x7f;
  }

  public boolean isBySignal() {
    return signal() != 0;
  }

  /** The exit status as a shell reports it. */
  public int status() {
    return signal() == 0 ? (waitStatus >> 8) & 0xff : Signal.STATUS_BASE + signal();
  }

  public String describe() {
    return signal() == 0
        ? "exited with status " + status()
        : "was killed by " + Signal.nameOf(signal());
  }
}
