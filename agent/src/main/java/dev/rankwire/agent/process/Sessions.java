package dev.rankwire.agent.process;

import dev.rankwire.os.Processes;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/**
 * Where children go among sessions and process groups. Each leads a group. They stay in this
 * process's session, because Linux may schedule each session as a unit, and a rank's yield then
 * hardly helps the rank that it waits for. But a terminal would stop a background group that reads
 * it, so under one each child leads a session.
 */
final class Sessions {
  private final boolean shared = !hasTerminal();
  private final int ownSession = Processes.getsid(0);

  /** This process's group, and those of what was started by the shell that became it. */
  private final Set<Integer> earlierGroups = new HashSet<>();

  /** Make it before the first child. */
  Sessions() {
    earlierGroups.add(Processes.getpgid(0));
    if (Processes.waitpid(-1, new int[1], Processes.WNOHANG) >= 0) {
      for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
        earlierGroups.add(Processes.getpgid(process.pid()));
      }
    }
  }

  boolean areShared() {
    return shared;
  }

  /** Whether a descendant came from a child, and not from what ran here before. */
  boolean isFromChild(long pid) {
    return Processes.getsid(pid) != ownSession
        || (shared && !earlierGroups.contains(Processes.getpgid(pid)));
  }

  private static boolean hasTerminal() {
    try (FileInputStream _ = new FileInputStream("/dev/tty")) {
      return true;
    } catch (IOException none) {
      return false;
    }
  }
}
