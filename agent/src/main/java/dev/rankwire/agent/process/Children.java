package dev.rankwire.agent.process;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.Processes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * All of this process's children, orphans included, none of which outlives it. A JVM may have one
 * of these, and must not use {@link ProcessBuilder} beside it: both would reap.
 */
public final class Children {
  private static final int KILL_ROUNDS = 50;
  private static final Duration KILL_ROUND = Duration.ofMillis(10);

  /** The low byte of a wait status. Only a traced thread's stops are reported. */
  private static final int STOPPED = 0x7f;

  private record Watch(Consumer<Exit> onExit, Descriptor lifeline) {}

  private final Map<Integer, Watch> watchers = new HashMap<>();
  private @Nullable Sessions sessions;
  private volatile IntConsumer onTraceStop = _ -> {};
  private long spawned;
  private boolean childless = true;

  /** Starts a process. {@code onExit} runs on the reaping thread. */
  public Child spawn(Command command, boolean takesInput, Consumer<Exit> onExit) {
    return spawn(command, takesInput ? Descriptor.STANDARD_INPUT : null, onExit);
  }

  /** The same, for a process that reads {@code input}, which stays the caller's to close. */
  public synchronized Child spawn(
      Command command, @Nullable Descriptor input, Consumer<Exit> onExit) {
    spawned++;
    if (sessions == null) {
      sessions = new Sessions();
      Processes.becomeSubreaper();
      Thread.ofPlatform().daemon().name("reaper").start(this::reap);
    }
    boolean ownSession = !sessions.areShared();
    Descriptor.Pair output = Descriptor.pipe();
    Descriptor.Pair errors = Descriptor.pipe();
    Descriptor.Pair line = Descriptor.pipe();
    Descriptor lifeline = line.first().intoInheritable();
    try {
      int pid =
          NetworkSockets.hiddenFrom(
              () -> PosixSpawn.start(command, input, output.second(), errors.second(), ownSession));
      killGroupOnClose(lifeline, pid);
      watchers.put(pid, new Watch(onExit, line.second()));
      childless = false;
      notifyAll();
      return new Child(pid, output.first(), errors.first());
    } catch (SpawnException e) {
      List.of(output.first(), errors.first(), line.second()).forEach(Descriptor::close);
      throw e;
    } finally {
      lifeline.close();
      output.second().close();
      errors.second().close();
    }
  }

  /** {@code listener} gets each traced thread that stops, on the reaping thread. */
  void whenTraceStops(IntConsumer listener) {
    onTraceStop = listener;
  }

  /**
   * Kills whatever the children have left running, even daemons, and waits briefly for it. Returns
   * whether all of it has gone.
   */
  public synchronized boolean killAll() throws InterruptedException {
    for (int round = 0; round < KILL_ROUNDS && !childless; round++) {
      boolean found = false;
      for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
        if (sessions != null && sessions.isFromChild(process.pid())) {
          found = true;
          process.destroyForcibly();
        }
      }
      if (!found) {
        return true;
      }
      wait(KILL_ROUND.toMillis());
    }
    return childless;
  }

  /**
   * The child holds the reading end of a pipe whose writing end only this process has, and keeps
   * open. When this process dies, even by SIGKILL, the kernel announces the end of the pipe to its
   * owner, the child's process group, with the signal chosen here.
   */
  private static void killGroupOnClose(Descriptor lifeline, int group) {
    Descriptors.fcntl(lifeline.number(), Descriptors.F_SETOWN, -group);
    Descriptors.fcntl(lifeline.number(), Descriptors.F_SETSIG, Signal.KILL.number());
    Descriptors.fcntl(lifeline.number(), Descriptors.F_SETFL, Descriptors.O_ASYNC);
  }

  private void reap() {
    int[] status = new int[1];
    try {
      while (true) {
        long spawnedBefore = spawnedSoFar();
        int pid = Processes.waitpid(-1, status, 0);
        if (pid > 0 && (status[0] & 0xff) == STOPPED) {
          onTraceStop.accept(pid);
        } else if (pid > 0) {
          reaped(pid, new Exit(status[0]));
        } else {
          awaitSpawnAfter(spawnedBefore);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized long spawnedSoFar() {
    return spawned;
  }

  private synchronized void reaped(int pid, Exit exit) {
    Watch watch = watchers.remove(pid);
    if (watch != null) {
      if (Processes.kill(-pid, 0) == -Errno.ESRCH) {
        watch.lifeline().close(); // Its group is empty, and a job may start any number of them.
      }
      watch.onExit().accept(exit);
    }
  }

  private synchronized void awaitSpawnAfter(long spawnedBefore) throws InterruptedException {
    while (spawned == spawnedBefore) {
      childless = true;
      wait();
    }
  }
}
