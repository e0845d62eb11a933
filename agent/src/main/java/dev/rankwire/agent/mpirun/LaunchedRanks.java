package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.agent.process.Tracer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the ranks that any mpirun starts in this pod, by watching /proc. It learns how each ends
 * from the SIGCHLD that its daemon gets, so the ranks themselves are not traced.
 */
final class LaunchedRanks {
  private static final Duration SLOW = Duration.ofMillis(250);
  private static final Duration QUICK = Duration.ofMillis(10);

  /** How long after a sign of a launch the search is quick, for ranks that fail at once. */
  private static final Duration LAUNCH_TIME = Duration.ofSeconds(10);

  /** Called on the event loop. */
  interface Listener {
    void started(LaunchedRank rank);

    /** The status is 0 if it is not known. */
    void ended(LaunchedRank rank, Exit exit);
  }

  private final int self = (int) ProcessHandle.current().pid();
  private final EventLoop loop;
  private final Listener listener;
  private final Tracer tracer;
  private final Map<Integer, LaunchedRank> running = new ConcurrentHashMap<>();
  private final Set<Integer> examined = new HashSet<>();
  private final Set<Integer> launchers = new HashSet<>();
  private long quickUntil;
  private int timer;

  LaunchedRanks(EventLoop loop, Children children, Listener listener) {
    this.loop = loop;
    this.listener = listener;
    tracer = new Tracer(children, this::childEnded);
  }

  Tracer tracer() {
    return tracer;
  }

  List<LaunchedRank> running() {
    return List.copyOf(running.values());
  }

  /** Ranks may start soon. The first call starts the search. */
  void expect() {
    boolean wasQuick = timer > 0 && isQuick();
    quickUntil = loop.nanoTime() + LAUNCH_TIME.toNanos();
    if (!wasQuick) {
      searchAfter(QUICK);
    }
  }

  /** Whether an mpirun or a daemon of one runs here, by a fresh look at every process. */
  boolean anyLauncher() {
    examined.clear();
    search();
    return !launchers.isEmpty() || !running.isEmpty();
  }

  /** Whether an mpirun here has been told to let ranks outlive a failed one. */
  boolean toleratesFailures() {
    return anyLauncher()
        && launchers.stream()
            .anyMatch(pid -> ProcessStat.read(pid, "cmdline").contains("-disable-auto-cleanup\0"));
  }

  private boolean isQuick() {
    return loop.nanoTime() - quickUntil < 0;
  }

  private void searchAfter(Duration delay) {
    int latest = ++timer;
    loop.after(
        delay,
        () -> {
          if (latest == timer) {
            search();
            searchAfter(isQuick() ? QUICK : SLOW);
          }
        });
  }

  private void search() {
    Set<Integer> all = new HashSet<>(ProcessStat.allProcesses());
    examined.retainAll(all);
    launchers.retainAll(all);
    for (int pid : all) {
      if (!examined.contains(pid)
          && !running.containsKey(pid)
          && ProcessStat.of(pid).map(this::examine).orElse(true)) {
        examined.add(pid);
      }
    }
    for (int pid : running.keySet()) {
      if (!all.contains(pid)) {
        // Hydra may reap a child before its signal arrives.
        loop.after(SLOW, () -> ended(pid, new Exit(0)));
      }
    }
  }

  /** Returns false if it may yet turn into a rank, as a launcher's child does by exec. */
  private boolean examine(ProcessStat process) {
    boolean launcher = LaunchedRank.isLauncher(process.name());
    boolean launched =
        ProcessStat.of(process.parent())
            .filter(parent -> LaunchedRank.isLauncher(parent.name()))
            .isPresent();
    if (process.isZombie() || !(launcher || launched) || !isDescendant(process)) {
      return true;
    }
    Map<String, String> environment =
        launched ? ProcessStat.environmentOf(process.pid()) : Map.of();
    Optional<LaunchedRank> rank = LaunchedRank.of(process.pid(), process.parent(), environment);
    if (rank.isPresent()) {
      running.put(process.pid(), rank.get());
      tracer.watchChildrenOf(process.parent());
      listener.started(rank.get());
      return true;
    }
    if (launcher && launchers.add(process.pid())) {
      expect();
    }
    // In the middle of an exec, a process has its new name and no variables.
    return !launched || !(launcher || environment.isEmpty());
  }

  private boolean isDescendant(ProcessStat process) {
    return process.parent() == self
        || ProcessStat.of(process.parent()).filter(this::isDescendant).isPresent();
  }

  /** On the tracer's thread, while the daemon waits for its signal. */
  private void childEnded(int pid, Exit exit) {
    loop.post(() -> ended(pid, exit));
    for (int other : running.keySet()) {
      ProcessStat.of(other)
          .filter(stat -> stat.isZombie() && ProcessStat.threadsOf(other).size() == 1)
          .ifPresent(zombie -> loop.post(() -> ended(other, zombie.exit())));
    }
  }

  private void ended(int pid, Exit exit) {
    LaunchedRank rank = running.remove(pid);
    if (rank != null) {
      listener.ended(rank, exit);
    }
  }
}
