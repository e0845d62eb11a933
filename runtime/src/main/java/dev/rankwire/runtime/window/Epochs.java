package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.Send;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which targets this rank may access just now, and the calls that change that. A call that closes
 * an epoch closes it even if it reports a failure.
 */
public final class Epochs {
  /** A rank that polls a mapped segment may be keeping the awaited rank from its core. */
  private static final int FLUSHES_PER_YIELD = 64;

  private enum Kind {
    NONE("no epoch is open; call fence, start, lock or lockAll first"),
    FENCED("the last fence opened an epoch, in which nothing has been accessed"),
    ACCESSED("accesses since the last fence are outstanding; call fence first"),
    STARTED("an epoch of start is open; call complete first"),
    LOCKED("a lock is held; call unlock first"),
    ALL_LOCKED("an epoch of lockAll is open; call unlockAll first");

    final String state;

    Kind(String state) {
      this.state = state;
    }
  }

  private final WindowGroup group;
  private final List<Target> targets;
  private final ActiveMessages remote;
  private final Locks locks;

  /** The targets that an epoch of start or of locks covers so far. */
  private final List<Target> covered = new ArrayList<>();

  private Kind kind = Kind.NONE;
  private boolean takesLocks;
  private int flushes;

  /** The signals of an exposure epoch, or null outside one. */
  private @Nullable List<Operation> exposure;

  Epochs(WindowGroup group, List<Target> targets, ActiveMessages remote) {
    this.group = group;
    this.targets = targets;
    this.remote = remote;
    this.locks = new Locks(group, remote);
  }

  /** Collective. */
  public void fence(boolean opensEpoch) {
    if (kind != Kind.ACCESSED) {
      checkIdle("fence");
    }
    checkNotExposed("fence");
    MpiFailure failure = remote.complete(targets);
    failure = WindowGroup.first(failure, group.barrier());
    kind = opensEpoch ? Kind.FENCED : Kind.NONE;
    WindowGroup.raise(failure);
  }

  /** It does not wait for the targets' posts: the first access to each does. */
  public void start(int[] ranks) {
    checkIdle("start");
    kind = Kind.STARTED;
    for (int member : ranks) {
      cover(targets.get(member)).awaitedGrant = group.expectSignal(member, WindowGroup.POSTED);
    }
  }

  public void complete() {
    check(kind == Kind.STARTED, "complete");
    List<Target> accessed = List.copyOf(covered);
    MpiFailure failure = remote.complete(accessed);
    List<Send> signals = new ArrayList<>();
    for (Target target : accessed) {
      failure = WindowGroup.first(failure, locks.awaitGrant(target));
      signals.add(group.signal(target.member, WindowGroup.COMPLETED));
    }
    for (Send signal : signals) {
      failure = WindowGroup.first(failure, group.finish(signal));
    }
    close();
    WindowGroup.raise(failure);
  }

  public void post(int[] ranks) {
    checkNotExposed("post");
    VarHandle.fullFence();
    List<Operation> signals = new ArrayList<>();
    for (int member : ranks) {
      signals.add(group.expectSignal(member, WindowGroup.COMPLETED));
      signals.add(group.signal(member, WindowGroup.POSTED));
    }
    exposure = signals;
  }

  /** Ends the exposure epoch if every origin has completed, or with {@code wait} once they have. */
  public boolean endExposure(boolean wait) {
    List<Operation> signals = exposure;
    if (signals == null) {
      throw new MpiFailure(ErrorClass.RMA_SYNC, "the window is not exposed; call post first");
    }
    if (!wait) {
      group.progress.pollOrYield();
      if (!signals.stream().allMatch(group::isDoneOrAbandoned)) {
        return false;
      }
    }
    exposure = null;
    MpiFailure failure = null;
    for (Operation signal : signals) {
      failure = WindowGroup.first(failure, group.finish(signal));
    }
    WindowGroup.raise(failure);
    return true;
  }

  /**
   * {@code noCheck} is MODE_NOCHECK: with it, the program asserts that nobody holds or wants a
   * conflicting lock.
   */
  public void lock(int member, boolean exclusive, boolean noCheck) {
    Target target = targets.get(member);
    if (kind != Kind.LOCKED) {
      checkIdle("lock");
    } else if (target.open) {
      throw new MpiFailure(ErrorClass.RMA_SYNC, "rank " + member + " is already locked");
    }
    kind = Kind.LOCKED;
    cover(target);
    try {
      if (!noCheck) {
        locks.request(target, exclusive);
        WindowGroup.raise(locks.awaitGrant(target));
      }
    } catch (MpiFailure e) {
      uncover(target);
      throw e;
    }
  }

  public void unlock(int member) {
    Target target = targets.get(member);
    check(kind == Kind.LOCKED, "unlock");
    checkCovered(target);
    locks.release(target);
    MpiFailure failure = remote.complete(target);
    uncover(target);
    completeStores();
    WindowGroup.raise(failure);
  }

  /** Locks the mapped segments now, and each other one at its first access. */
  public void lockAll(boolean noCheck) {
    checkIdle("lockAll");
    kind = Kind.ALL_LOCKED;
    takesLocks = !noCheck;
    try {
      for (Target target : targets) {
        if (target.control != null && group.failureOf(target.member) == null) {
          lockOnDemand(target);
        }
      }
    } catch (MpiFailure e) {
      covered.forEach(locks::release);
      close();
      throw e;
    }
  }

  public void unlockAll() {
    check(kind == Kind.ALL_LOCKED, "unlockAll");
    List<Target> accessed = List.copyOf(covered);
    accessed.forEach(locks::release);
    MpiFailure failure = remote.complete(accessed);
    close();
    WindowGroup.raise(failure);
  }

  /** With {@code locally}, it waits only until the program's buffers are free. */
  public void flush(int member, boolean locally) {
    Target target = targets.get(member);
    if (kind != Kind.ALL_LOCKED) {
      check(kind == Kind.LOCKED, "flush");
      checkCovered(target);
    }
    MpiFailure failure =
        !locally
            ? remote.complete(target)
            : target.piecesUsingBuffers == 0 ? null : remote.completeLocally(target);
    if (target.control != null) {
      completeStores();
    }
    WindowGroup.raise(failure);
  }

  /** As {@link #flush}, for every target. */
  public void flushAll(boolean locally) {
    check(kind == Kind.LOCKED || kind == Kind.ALL_LOCKED, "flush");
    MpiFailure failure =
        remote.complete(
            locally
                ? covered.stream().filter(target -> target.piecesUsingBuffers > 0).toList()
                : List.copyOf(covered));
    completeStores();
    WindowGroup.raise(failure);
  }

  /** Orders this rank's loads and stores, and lets others' accesses in. */
  public void sync() {
    VarHandle.fullFence();
    group.progress.pollOrYield();
  }

  boolean isOpenFor(Target target) {
    return kind == Kind.FENCED
        || kind == Kind.ACCESSED
        || (target.open && target.awaitedGrant == null);
  }

  /** Returns once the target may be accessed. Other threads may enter meanwhile. */
  void awaitEpoch(Target target) {
    while (!isOpenFor(target)) {
      if (target.open) {
        WindowGroup.raise(locks.awaitGrant(target));
      } else if (kind == Kind.ALL_LOCKED) {
        lockOnDemand(target);
      } else {
        check(kind != Kind.NONE, "access the window");
        WindowGroup.raise(group.failureOf(target.member));
        checkCovered(target);
      }
    }
  }

  void noteAccess() {
    if (kind == Kind.FENCED) {
      kind = Kind.ACCESSED;
    }
  }

  /** Throws if any epoch still needs its closing call. */
  void checkAllClosed(String call) {
    checkIdle(call);
    checkNotExposed(call);
  }

  private void lockOnDemand(Target target) {
    if (takesLocks) {
      locks.request(target, false);
    }
    cover(target);
  }

  private Target cover(Target target) {
    target.open = true;
    covered.add(target);
    return target;
  }

  private void uncover(Target target) {
    target.open = false;
    covered.remove(target);
    if (covered.isEmpty()) {
      kind = Kind.NONE;
    }
  }

  private void close() {
    covered.forEach(target -> target.open = false);
    covered.clear();
    kind = Kind.NONE;
  }

  /** A store to a mapped segment is complete once no later load can overtake it. */
  private void completeStores() {
    VarHandle.fullFence();
    if (++flushes % FLUSHES_PER_YIELD == 0) {
      group.progress.pollOrYield();
    }
  }

  private void checkIdle(String call) {
    check(kind == Kind.NONE || kind == Kind.FENCED, call);
  }

  private void check(boolean allowed, String call) {
    if (!allowed) {
      throw new MpiFailure(ErrorClass.RMA_SYNC, "cannot " + call + ": " + kind.state);
    }
  }

  private void checkNotExposed(String call) {
    if (exposure != null) {
      throw new MpiFailure(
          ErrorClass.RMA_SYNC, "cannot " + call + ": an epoch of post is open; call waitFor first");
    }
  }

  private void checkCovered(Target target) {
    if (!target.open) {
      String reason = kind == Kind.STARTED ? "is not in the group of start" : "is not locked";
      throw new MpiFailure(ErrorClass.RMA_SYNC, "rank " + target.member + " " + reason);
    }
  }
}
