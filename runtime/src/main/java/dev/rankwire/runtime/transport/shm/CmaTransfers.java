package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.BulkTransfer.Completion;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the {@link CmaLink} links of one inbox share: the copying, and the work for its polls. */
final class CmaTransfers {
  private static final long PAGE_BYTES = 4096;

  /** Below this, the second system call costs more than the second core gains. */
  private static final long MIN_COOPERATIVE_BYTES = 32 * 1024;

  /** The halves end at about the same time, unless the sender has lost its core or died. */
  private static final int SPINS_FOR_HELPER = 500;

  private final long ownPid = ProcessHandle.current().pid();
  private final Queue<Completion> finished = new ArrayDeque<>();
  private final CrossMemoryAttach memory;
  private final CooperativeCopy ownCopy;
  private final Registry registry;
  private final long minBytes;

  /**
   * The link with the most recently exposed source. Looking at one keeps an idle poll's cost
   * constant.
   */
  private @Nullable CmaLink exposing;

  CmaTransfers(long inbox, LongSupplier launcherPid, Registry registry, Arena arena) {
    this.registry = registry;
    this.memory = new CrossMemoryAttach(launcherPid, arena);
    this.ownCopy = CooperativeCopy.of(inbox);
    this.minBytes = registry.number(Setting.SHM_SINGLE_COPY_MIN);
  }

  /** Reports one read that has ended, and returns whether there was one. */
  boolean completeOne() {
    if (finished.isEmpty()) {
      return false;
    }
    finished.remove().onTransferred();
    return true;
  }

  /** For an idle poll: copies the half that a receiver has left, if there is one. */
  boolean help() {
    CooperativeCopy theirs = exposing == null ? null : exposing.peerCopy();
    if (exposing == null || theirs == null || !theirs.take(ownPid)) {
      return false;
    }
    boolean copied = memory.write(exposing.pid(), theirs.from(), theirs.to(), theirs.bytes());
    theirs.finish(copied);
    if (!copied) {
      registry.add(Counter.SHM_SINGLE_COPY_REFUSALS, 1);
      exposing.cooperateAt(null);
    }
    return true;
  }

  long minBytes() {
    return minBytes;
  }

  void onExposed(CmaLink link) {
    memory.admitPeers();
    if (exposing != link) {
      exposing = link;
    }
  }

  void onAllClosed(CmaLink link) {
    if (exposing == link) {
      exposing = null;
    }
  }

  /** Fills the target, and queues the completion. Returns false if the kernel refuses. */
  boolean read(long pid, long from, Region target, boolean alone, Completion completion) {
    boolean copied =
        (!alone && target.address() != 0 && target.size() >= MIN_COOPERATIVE_BYTES)
            ? readCooperatively(pid, from, target.address(), target.size())
            : memory.read(pid, from, target);
    if (copied) {
      registry.add(Counter.SHM_SINGLE_COPY_BYTES, target.size());
      finished.add(completion);
    } else {
      registry.add(Counter.SHM_SINGLE_COPY_REFUSALS, 1);
    }
    return copied;
  }

  /** Returns only when the sender has stopped writing, so the program may then free the target. */
  private boolean readCooperatively(long pid, long from, long to, long bytes) {
    long first = bytes / 2 & -PAGE_BYTES;
    memory.admitPeers();
    ownCopy.ask(pid, from + first, to + first, bytes - first);
    boolean copied = memory.read(pid, from, to, first);
    boolean helped = !ownCopy.withdraw(pid) && awaitHelper(pid, from);
    return copied && (helped || memory.read(pid, from + first, to + first, bytes - first));
  }

  @SuppressWarnings("ThreadPriorityCheck") // The sender may need this core.
  private boolean awaitHelper(long pid, long from) {
    for (int spins = 0; ownCopy.state() == CooperativeCopy.TAKEN; ) {
      if (spins++ < SPINS_FOR_HELPER) {
        Thread.onSpinWait();
      } else if (memory.isGone(pid, from)) {
        return false;
      } else {
        Thread.yield();
        spins = 0;
      }
    }
    return ownCopy.state() == CooperativeCopy.DONE;
  }
}
