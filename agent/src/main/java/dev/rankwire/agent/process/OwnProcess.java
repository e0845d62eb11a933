package dev.rankwire.agent.process;

import dev.rankwire.os.Processes;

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
    Processes.exit(status);
  }
}
