package dev.rankwire.runtime.messaging.progress;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A reentrant lock that costs next to nothing for as long as one thread has the rank to itself. It
 * is biased towards that thread, and the bias follows the calls when the program hands them to
 * another. Threads that keep taking turns, or that wait at the same time, use a mutex.
 */
final class ProgressLock {
  /** Each stops the owner for a moment, which costs as much as thousands of locks. */
  private static final int MAX_HANDOVERS = 8;

  /** The owner of a bias wakes nobody when it leaves. */
  private static final long NAP_NANOS = 100_000;

  private final ReentrantLock mutex = new ReentrantLock();
  private final Thread creator = Thread.currentThread();

  /**
   * Changed only under the mutex, and {@link Bias#NONE} while a thread has entered by the mutex. A
   * thread that reads an old value finds it revoked or another's, and comes to the mutex.
   */
  private Bias bias;

  private boolean shared;
  private boolean lent;
  private int handovers;
  private volatile boolean severalThreads;

  /** {@code shared} says that threads are known to wait at the same time. */
  ProgressLock(boolean shared) {
    this.shared = shared;
    bias = shared ? Bias.NONE : new Bias(creator, 0);
  }

  void enter() {
    if (!bias.tryEnter()) {
      enterByMutex();
    }
  }

  void exit() {
    if (!bias.tryExit()) {
      mutex.unlock();
    }
  }

  /**
   * For a holder that waits: whether it must let other threads in. Once one has wanted that, the
   * answer stays yes, or each of its calls would wait for the holder's sleep to end.
   */
  boolean isShared() {
    if (!shared && (bias.isRevoked() || mutex.hasQueuedThreads())) {
      shared = true;
    }
    return shared;
  }

  /** If so, a thread holds the lock all through its waits. Any thread may ask. */
  boolean isBiased() {
    return !shared && !bias.equals(Bias.NONE);
  }

  /** Any thread may ask, and gets a recent answer. */
  boolean isHeldByBias() {
    return bias.isEntered();
  }

  /** Whether a thread other than the creator has entered. Any thread may ask. */
  boolean hasSeveralThreads() {
    return severalThreads;
  }

  /**
   * Drops the bias, and returns the mutex for the progress thread, which only uses {@code tryLock}.
   * Needs the lock, unless it is shared.
   */
  Lock lendMutex() {
    for (int holds = bias.holds(); holds > 0; holds--) {
      mutex.lock();
    }
    bias = Bias.NONE;
    lent = true;
    return mutex;
  }

  /** For a holder, once the thread that the mutex was lent to has stopped. */
  void takeMutexBack() {
    lent = false;
    biasToHolder();
  }

  /** Lets other threads in, and returns the number to {@link #reacquire} it with. */
  int releaseAll() {
    int holds = bias.holds() + mutex.getHoldCount();
    for (int i = 0; i < holds; i++) {
      exit();
    }
    return holds;
  }

  void reacquire(int holds) {
    for (int i = 0; i < holds; i++) {
      enter();
    }
  }

  private void enterByMutex() {
    if (!severalThreads && !creator.equals(Thread.currentThread())) {
      severalThreads = true;
    }
    mutex.lock();
    while (!bias.equals(Bias.NONE)) {
      if (bias.revoke()) {
        bias = Bias.NONE;
        handovers++;
        biasToHolder();
        return;
      }
      // The owner may need the mutex before it can leave: see lendMutex.
      mutex.unlock();
      LockSupport.parkNanos(NAP_NANOS);
      mutex.lock();
    }
  }

  private void biasToHolder() {
    if (!shared && !lent && handovers <= MAX_HANDOVERS) {
      int holds = mutex.getHoldCount();
      bias = new Bias(Thread.currentThread(), holds);
      for (int i = 0; i < holds; i++) {
        mutex.unlock();
      }
    }
  }
}
