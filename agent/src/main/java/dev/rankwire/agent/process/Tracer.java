package dev.rankwire.agent.process;

import dev.rankwire.os.Ptrace;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/**
 * Follows descendants that are not this process's children, by ptrace. A traced thread stops only
 * for a signal, which it is then given, or as it exits. Where ptrace is forbidden, nothing happens.
 */
public final class Tracer {
  private static final int SIGCHLD = 17;
  private static final int CLD_EXITED = 1;
  private static final int CLD_KILLED = 2;
  private static final int CLD_DUMPED = 3;

  /** The kernel takes requests only from the thread that began the tracing. */
  private final Executor thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("tracer").factory());

  private final BiConsumer<Integer, Exit> onChildEnd;
  private final Set<Integer> toHold = new HashSet<>();
  private final Map<Integer, Ptrace.Stop> held = new ConcurrentHashMap<>();

  /**
   * @param onChildEnd hears, on another thread, of a child of a {@link #watchChildrenOf watched}
   *     parent that has ended. Signals merge, so the parent may have more zombies than that one.
   */
  public Tracer(Children children, BiConsumer<Integer, Exit> onChildEnd) {
    this.onChildEnd = onChildEnd;
    children.whenTraceStops(stopped -> thread.execute(() -> stopped(stopped)));
  }

  /** May be repeated, for the threads that the process has started since. */
  public void watchChildrenOf(int parent) {
    thread.execute(() -> ProcessStat.threadsOf(parent).forEach(each -> Ptrace.seize(each, 0)));
  }

  /**
   * When the process exits, or dies of a signal, it is held with its files open. Until {@link
   * #release}, neither its parent nor its peers can tell that it has ended.
   *
   * @param then runs on another thread, once that is arranged
   */
  public void holdAtExit(int pid, Runnable then) {
    thread.execute(
        () -> {
          toHold.add(pid);
          Ptrace.seize(pid, Ptrace.PTRACE_O_TRACEEXIT);
          then.run();
        });
  }

  public boolean isHeld(int pid) {
    return held.containsKey(pid);
  }

  public void release() {
    thread.execute(
        () -> {
          toHold.clear();
          held.forEach(Ptrace::detach);
          held.clear();
        });
  }

  /** A thread that another tracer in this process has stopped does not answer to this one. */
  private void stopped(int tracee) {
    Ptrace.stopOf(tracee)
        .ifPresent(
            stop -> {
              if (stop.event() == Ptrace.PTRACE_EVENT_EXIT && toHold.contains(tracee)) {
                held.put(tracee, stop);
                return;
              }
              if (stop.signal() == SIGCHLD && stop.code() == CLD_EXITED) {
                onChildEnd.accept(stop.pid(), new Exit(stop.status() << 8));
              } else if (stop.signal() == SIGCHLD
                  && (stop.code() == CLD_KILLED || stop.code() == CLD_DUMPED)) {
                onChildEnd.accept(stop.pid(), new Exit(stop.status()));
              }
              Ptrace.resume(tracee, stop);
            });
  }
}
