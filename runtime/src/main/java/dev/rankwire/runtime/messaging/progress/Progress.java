package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Network;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.SendProtocol;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Advances a rank's operations on the calling thread. Everything below the public API runs between
 * {@link #enter} and {@link #exit}, which any thread may call: see {@link ProgressLock}.
 */
@SuppressWarnings("ThreadPriorityCheck") // A yield hands the core to the rank that is waited for.
public final class Progress {
  /** Work that every poll advances, such as a running collective. */
  public interface Task {
    /** Does what it can without blocking, and returns whether it needs no further call. */
    boolean advance();
  }

  /** Answers other ranks, also while the program computes. It runs none of the program's code. */
  public interface Service {
    /** Does what it can without waiting for a frame, and returns whether anything happened. */
    boolean serve();
  }

  /** Tasks can fail or finish without a frame, so a sleeping rank looks this often. */
  private static final long SLEEP_NANOS = 1_000_000;

  /** A full link does not wake its sender, and threads that share a rank do not wake each other. */
  private static final long NAP_NANOS = 20_000;

  private static final int QUIET_CALLS_PER_POLL = 32;

  /** A few microseconds. */
  private static final int SPINS_FOR_ONE_MESSAGE = 100;

  /**
   * A carrier takes from the queue that it took from last, and a yield refills that very queue. So
   * virtual threads that only yield can starve one in another queue for ever, and must also nap.
   */
  private static final int VIRTUAL_YIELDS_PER_NAP = 64;

  private final Messenger messenger;
  private final Network network;
  private final SendProtocol outbox;
  private final WaitSampler waitSampler;
  private final IdleStrategy patience;
  private final Registry registry;
  private final Timing timing;
  private final List<Service> services = new ArrayList<>();
  private final ProgressLock lock;
  private final Tasks tasks = new Tasks();
  private @Nullable ProgressThread thread;

  /** Whether the thread runs for the whole life of the rank, and not only for its services. */
  private boolean threadIsPermanent;

  private int quietCalls;
  private int virtualYields;
  private long timedTurnEnded = System.nanoTime();

  /** Counts polls that did something, so that one thread's poll keeps the others awake. */
  private int activity;

  public Progress(
      Messenger messenger,
      Network network,
      IdleStrategy patience,
      Registry registry,
      boolean shared) {
    this.messenger = messenger;
    this.network = network;
    this.outbox = messenger.sendProtocol();
    this.waitSampler = new WaitSampler(messenger);
    this.patience = patience;
    this.registry = registry;
    this.timing = registry.timing();
    this.lock = new ProgressLock(shared);
  }

  public void enter() {
    lock.enter();
  }

  public void exit() {
    lock.exit();
  }

  /**
   * Runs code of the program's with the lock given up, if the caller has it. An error handler may
   * wait for another thread's call, as {@link System#exit} does for a shutdown hook.
   */
  public void runUnlocked(Runnable code) {
    int holds = lock.release();
    try {
      code.run();
    } finally {
      lock.retake(holds);
    }
  }

  /** Whether more than one thread has entered. Any thread may ask. */
  public boolean hasSeveralThreads() {
    return lock.hasSeveralThreads();
  }

  /** Has a thread poll from now on. Only for a rank that was made as a shared one. */
  public void startThread() {
    threadIsPermanent = true;
    thread = new ProgressThread(lock.lend(), this::poll);
  }

  /** From here on only the program's own calls poll. */
  public void stopThread() {
    if (thread != null) {
      thread.stop();
      thread = null;
    }
  }

  /** Whether a thread polls while the program computes. */
  public boolean hasThread() {
    return thread != null;
  }

  /** Runs a service on every poll, and has a thread poll for it while the program computes. */
  public void addService(Service service) {
    services.add(service);
    if (thread == null) {
      thread = new ProgressThread(lock.lend(), this::pollWithoutTasks);
    }
  }

  /** The thread goes with the last service, unless the rank had it before. */
  public void removeService(Service service) {
    if (services.remove(service) && services.isEmpty() && !threadIsPermanent) {
      stopThread();
      lock.takeBack();
    }
  }

  /** Advances the task on every poll, after the tasks added before it, until it is finished. */
  public void add(Task task) {
    tasks.add(task);
  }

  /** One round of work that never blocks. Returns whether anything happened. */
  public boolean poll() {
    boolean progressed = pollWithoutTasks();
    if (!tasks.isEmpty() && tasks.advance()) {
      activity++;
      return true;
    }
    return progressed;
  }

  /** Tasks may run the program's operations, which it has not asked to see on another thread. */
  private boolean pollWithoutTasks() {
    boolean progressed = network.poll();
    if (!outbox.isEmpty()) {
      progressed |= outbox.poll();
    }
    for (int i = 0; i < services.size(); i++) {
      progressed |= services.get(i).serve();
    }
    if (progressed) {
      activity++;
    }
    return progressed;
  }

  /**
   * For a call that need not wait: polls if any operation is outstanding. If none is, it still does
   * now and then, for the peers that wait for room on a link or for a cancellation's answer.
   */
  public void pollIfBusy() {
    if (!tasks.isEmpty() || messenger.isBusy() || ++quietCalls % QUIET_CALLS_PER_POLL == 0) {
      poll();
    }
  }

  /**
   * For a call that starts an operation: as {@link #pollIfBusy}, but short receives are left to
   * pile up. Looking at a cell that is being written would slow their sender.
   */
  public void pollIfAwaited() {
    if (!tasks.isEmpty() || messenger.isAwaited() || ++quietCalls % QUIET_CALLS_PER_POLL == 0) {
      poll();
    }
  }

  /** How long a blocking call may watch for one message before it has to poll for everything. */
  public int spinsForOneMessage() {
    boolean free =
        thread == null
            && !lock.isShared()
            && tasks.isEmpty()
            && outbox.isEmpty()
            && !timing.isWanted();
    return free ? Math.min(patience.spins(), SPINS_FOR_ONE_MESSAGE) : 0;
  }

  public WaitSampler waitSampler() {
    return waitSampler;
  }

  /** Changes whenever a poll does something. Any thread may ask, and may get an old value. */
  public int activity() {
    return activity;
  }

  /** Polls until the operation is done. Other threads may enter meanwhile. */
  public void await(Operation operation) {
    int idlePolls = 0;
    while (!operation.isDone()) {
      idlePolls = step(idlePolls);
    }
  }

  /**
   * One turn of a wait: polls, and idles if nothing happened. Other threads may enter meanwhile.
   *
   * <pre>for (int idle = 0; !condition(); ) idle = progress.step(idle);</pre>
   */
  public int step(int idlePolls) {
    return timing.isWanted() ? timedTurn(idlePolls) : turn(idlePolls);
  }

  /**
   * A spin is hardly longer than a look at the clock, so a turn is timed from the last one's end.
   */
  private int timedTurn(int idlePolls) {
    boolean follows = idlePolls > 0 && !lock.isShared() && timedTurnEnded - timing.since() > 0;
    long start = follows ? timedTurnEnded : System.nanoTime();
    int next = turn(idlePolls);
    timedTurnEnded = System.nanoTime();
    registry.add(Counter.WAIT_NANOS, timedTurnEnded - start);
    return next;
  }

  private int turn(int idlePolls) {
    if (poll()) {
      return 0;
    }
    if (lock.isShared()) {
      return idleShared(idlePolls);
    }
    if (idlePolls < patience.spins()) {
      network.spin();
    } else {
      idleAlone(idlePolls);
    }
    return patience.next(idlePolls);
  }

  /**
   * For a call that tests and returns: polls, and gives way if the pod is short of cores, or if the
   * thread is virtual, since nothing preempts those. Other threads may enter meanwhile.
   */
  public void pollOrYield() {
    if (poll()) {
      return;
    }
    boolean virtual = Thread.currentThread().isVirtual();
    if (virtual || patience.spins() == 0) {
      boolean naps = virtual && ++virtualYields % VIRTUAL_YIELDS_PER_NAP == 0;
      int holds = lock.release();
      if (naps) {
        LockSupport.parkNanos(NAP_NANOS);
      } else {
        Thread.yield();
      }
      lock.retake(holds);
    }
  }

  private void idleAlone(int idlePolls) {
    waitSampler.answerIfAsked();
    if (patience.yieldsAt(idlePolls)) {
      Thread.yield();
    } else if (Thread.currentThread().isVirtual()) {
      // A transport sleeps in a native call, which would keep the carrier from other threads.
      LockSupport.parkNanos(napNanos(idlePolls));
    } else {
      registry.add(Counter.SLEEPS, 1);
      network.await(outbox.isEmpty() ? SLEEP_NANOS : napNanos(idlePolls));
    }
  }

  private int idleShared(int idlePolls) {
    waitSampler.answerIfAsked();
    int seen = activity;
    int holds = lock.release();
    if (patience.yieldsAt(idlePolls)) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(napNanos(idlePolls));
    }
    lock.retake(holds);
    // A yield takes far longer than a spin, so the spins are skipped.
    return seen == activity ? patience.next(Math.max(idlePolls, patience.spins())) : 0;
  }

  private long napNanos(int idlePolls) {
    return Math.min(SLEEP_NANOS, NAP_NANOS * (1 + patience.sleepsAt(idlePolls) / 8));
  }
}
