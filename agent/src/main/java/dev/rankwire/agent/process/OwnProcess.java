package dev.rankwire.agent.process;

/** The agent's own process. */
public final class OwnProcess {
  private OwnProcess() {}

  /**
   * Ends it at once. {@link Runtime#halt} would first wait 300 ms for the threads that are in a
   * native call, and the agent always has some.
   */
  public static void exit(int status) {
    System.out.flush();
    System.err.flush();
    Libc.call("_exit", status);
  }
}
