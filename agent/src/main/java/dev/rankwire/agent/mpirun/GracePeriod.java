package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.agent.stack.MpiProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gives this pod's ranks SIGTERM behind mpirun's back. mpirun kills them all when it gets that
 * signal itself, and when one of them dies. So it is told of neither until the ranks of all pods
 * have ended, and meanwhile goes on forwarding their output and serving their MPI_Finalize.
 */
final class GracePeriod {
  private static final Duration TICK = Duration.ofMillis(50);

  private final EventLoop loop;
  private final LaunchedRanks ranks;
  private final Consumer<Boolean> onChange;

  /** For each rank that has been signalled, the process under it that calls MPI. */
  private final Map<Integer, Integer> programs = new HashMap<>();

  private boolean saving = true;
  private boolean released;

  /** {@code onChange} is told, on the loop, whenever {@link #isSaving} changes. */
  GracePeriod(EventLoop loop, LaunchedRanks ranks, Consumer<Boolean> onChange) {
    this.loop = loop;
    this.ranks = ranks;
    this.onChange = onChange;
  }

  /** Whether any rank of this pod is still at work. */
  boolean isSaving() {
    return saving;
  }

  void start() {
    signalNewRanks();
    loop.after(TICK, this::check);
  }

  /** Lets mpirun learn how the ranks have ended. */
  void release() {
    released = true;
    ranks.tracer().release();
  }

  private void check() {
    signalNewRanks();
    boolean any =
        programs.entrySet().stream()
            .anyMatch(rank -> isAtWork(rank.getKey()) || isAtWork(rank.getValue()));
    if (any != saving) {
      saving = any;
      onChange.accept(any);
    }
    loop.after(TICK, this::check);
  }

  private boolean isAtWork(int pid) {
    return !ranks.tracer().isHeld(pid) && ProcessStat.isAlive(pid);
  }

  /** mpirun may be in the middle of its launch. */
  private void signalNewRanks() {
    for (LaunchedRank rank : ranks.running()) {
      if (!released && !programs.containsKey(rank.pid())) {
        programs.put(rank.pid(), MpiProcess.under(rank.pid()));
        List<ProcessHandle> family = MpiProcess.familyOf(rank.pid());
        ranks.tracer().holdAtExit(rank.pid(), () -> family.forEach(ProcessHandle::destroy));
      }
    }
  }
}
