package dev.rankwire.agent.process;

import dev.rankwire.os.Processes;
import dev.rankwire.os.Spawner;

/** A child that shares this process's output and its process group, and so its terminal. */
public record Foreground(int pid) {
  /** Throws {@link SpawnException}. */
  public static Foreground start(Command command, Descriptor input) {
    try (Spawner spawner = new Spawner()) {
      spawner.addDup2(input.number(), 0);
      PosixSpawn.enterFolder(spawner, command);
      return new Foreground(PosixSpawn.search(spawner, command));
    }
  }

  /** Returns its exit status, as a shell reports it. */
  public int await() {
    int[] status = new int[1];
    SpawnException.unlessFailed("waitpid", Processes.waitpid(pid, status, 0));
    return new Exit(status[0]).status();
  }
}
