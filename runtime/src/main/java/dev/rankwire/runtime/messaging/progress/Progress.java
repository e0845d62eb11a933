package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Network;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.SendProtocol;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Timing;

/**
 * The progress engine: it polls on the calling thread, to advance a rank's operations. Everything
 * below the public API runs between {@link #enter} and {@link #exit}, which any thread may call.
 *
 * <p>{@link ProgressLock} is the lock, {@link Idler} passes the time between polls, {@link Tasks}
 * holds the running collectives and the like, and {@link AsyncProgress} has the progress thread.
 */
public final class Progress {
  /** Work that every poll advances, such as a running collective. */
  public interface Task {
    /** Does what it can without blocking, and returns whether it needs no further call. */
    boolean advance();
  }

  private static final int QUIET_CALLS_PER_POLL = 32;

  // How often a spin looks for a frame. Whatever else ends a wait is noticed only between spins.
  private static final int FEW_LOOKS = 2;
  private static final int SOME_LOOKS = 32;
  private static final int MANY_LOOKS = 256;

  private final Messenger messenger;
  private final Network network;
  private final SendProtocol sendProtocol;
  private final ProgressLock lock;
  private final Tasks tasks = new Tasks();
  private final AsyncProgress async;
  private final Idler idler;
  private final WaitSampler waitSampler;
  private final WaitTimer waitTimer;
  private final Timing timing;
  private final int pollsBeforeSleep;
  private int quietCalls;
  private int idleTests;

  /** Counts polls that did something, so that one thread's poll keeps the others awake. */
  private int activity;

  /** {@code shared} says that several threads are known to poll. */
  public Progress(
      Messenger messenger,
      Network network,
      IdleStrategy idleStrategy,
      Registry registry,
      boolean shared) {
    this.messenger = messenger;
    this.network = network;
    sendProtocol = messenger.sendProtocol();
    lock = new ProgressLock(shared);
    waitSampler = new WaitSampler(messenger);
    idler = new Idler(idleStrategy, lock, network, sendProtocol, waitSampler, registry);
    waitTimer = new WaitTimer(registry);
    timing = registry.timing();
    pollsBeforeSleep = idleStrategy.yields();
    async = new AsyncProgress(this, lock);
  }

  public void enter() {
    lock.enter();
  }

  public void exit() {
    lock.exit();
  }

  /**
   * Runs the program's code with the lock given up, if the caller has it. An error handler may wait
   * for another thread's call, as {@link System#exit} does for a shutdown hook.
   */
  public void runUnlocked(Runnable code) {
    int holds = lock.releaseAll();
    try {
      code.run();
    } finally {
      lock.reacquire(holds);
    }
  }

  /** Whether more than one thread has entered. Any thread may ask. */
  public boolean hasSeveralThreads() {
    return lock.hasSeveralThreads();
  }

  /** Whether {@link #isHeldByBias} tells if the rank is in an MPI call. Any thread may ask. */
  public boolean isBiased() {
    return lock.isBiased();
  }

  public boolean isHeldByBias() {
    return lock.isHeldByBias();
  }

  public AsyncProgress async() {
    return async;
  }

  public WaitSampler waitSampler() {
    return waitSampler;
  }

  /** Changes whenever a poll does something. Any thread may ask, and may get an old value. */
  public int activity() {
    return activity;
  }

  /** Advances the task on every poll, after the tasks added before it, until it is finished. */
  public void add(Task task) {
    tasks.add(task);
  }

  /** One round of work that never blocks. Returns whether anything happened. */
  @CompilationRoot
  public boolean poll() {
    boolean progressed = pollWithoutTasks();
    if (!tasks.isEmpty() && tasks.advance()) {
      activity++;
      return true;
    }
    return progressed;
  }

  /** For a thread that the program has not asked for. Tasks may call its reduction operations. */
  boolean pollWithoutTasks() {
    boolean progressed = network.poll();
    if (sendProtocol.hasBacklog()) {
      progressed |= sendProtocol.poll();
    }
    progressed |= async.serve();
    if (progressed) {
      activity++;
    }
    return progressed;
  }

  /**
   * For a call that need not wait: polls if any operation is outstanding. If none is, it still does
   * now and then, for the peers that wait for room on a link or for the reply to a cancel.
   */
  public void pollIfBusy() {
    if (!tasks.isEmpty() || messenger.isBusy() || ++quietCalls % QUIET_CALLS_PER_POLL == 0) {
      poll();
    }
  }

  /**
   * For a call that starts an operation: as {@link #pollIfBusy}, but not for short receives alone.
   * Reading a cache line of shared memory while their sender writes it would slow that sender.
   */
  public void pollIfAwaited() {
    if (!tasks.isEmpty() || messenger.isAwaited() || ++quietCalls % QUIET_CALLS_PER_POLL == 0) {
      poll();
    }
  }

  /** For a call that tests and returns. Other threads may enter if the poll finds nothing. */
  public void pollOrYield() {
    idleTests = poll() ? 0 : idler.afterIdleTest(idleTests);
  }

  /** A wait never sleeps before it has had so many polls in a row that found nothing. */
  public int pollsBeforeSleep() {
    return pollsBeforeSleep;
  }

  /** Polls until the operation is done. Other threads may enter meanwhile. */
  public void await(Operation operation) {
    int idlePolls = 0;
    while (!operation.isDone()) {
      idlePolls = stepForFrame(idlePolls);
    }
  }

  /**
   * One step of a wait: polls, and idles if nothing happened. Other threads may enter meanwhile.
   *
   * <pre>for (int idle = 0; !condition(); ) idle = progress.step(idle);</pre>
   */
  public int step(int idlePolls) {
    return step(idlePolls, FEW_LOOKS);
  }

  /** As {@link #step(int)}, for a wait that a frame is likely to end. It watches for one longer. */
  public int stepForFrame(int idlePolls) {
    return step(idlePolls, tasks.isEmpty() ? MANY_LOOKS : SOME_LOOKS);
  }

  @CompilationRoot
  private int step(int idlePolls, int looks) {
    return timing.isWanted() ? timedStep(idlePolls, looks) : pollOrIdle(idlePolls, looks);
  }

  private int timedStep(int idlePolls, int looks) {
    long start = waitTimer.start(idlePolls > 0 && !lock.isShared());
    int next = pollOrIdle(idlePolls, looks);
    waitTimer.stop(start);
    return next;
  }

  private int pollOrIdle(int idlePolls, int looks) {
    if (poll()) {
      return 0;
    }
    int seen = activity;
    int next = idler.idle(idlePolls, looks);
    return seen == activity ? next : 0;
  }
}
