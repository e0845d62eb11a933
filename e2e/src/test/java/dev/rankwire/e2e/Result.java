package dev.rankwire.e2e;

/** How a command ended. */
public record Result(String command, int status, String stdout, String stderr) {
  public String output() {
    return stdout + stderr;
  }

  /** The standard output of a command that must have succeeded. */
  public String orThrow() {
    if (status != 0) {
      throw new AssertionError(command + " exited with " + status + ":\n" + output());
    }
    return stdout;
  }
}
