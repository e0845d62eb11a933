package dev.rankwire.agent.process;

import dev.rankwire.os.Processes;

/**
 * A started process, which leads a process group of its own.
 *
 * @param output the reading end of its standard output
 * @param errors the reading end of its standard error
 */
public record Child(int pid, Descriptor output, Descriptor errors) {
  /** Signals the process and everything that it started, unless that has left its group. */
  public void signal(Signal signal) {
    Processes.kill(-pid, signal.number());
  }

  /** Signals the process alone. */
  public void signalLeader(Signal signal) {
    Processes.kill(pid, signal.number());
  }
}
