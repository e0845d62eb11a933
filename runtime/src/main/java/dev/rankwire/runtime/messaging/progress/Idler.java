package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.messaging.Network;
import dev.rankwire.runtime.messaging.SendProtocol;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import java.util.concurrent.locks.LockSupport;

/**
 * Carries out an {@link IdleStrategy} after a poll that found nothing: it spins, yields or sleeps.
 * The caller holds the lock, which is given up meanwhile if other threads want it.
 */
@SuppressWarnings("ThreadPriorityCheck") // A yield hands the core to the rank that is waited for.
final class Idler {
  /** Tasks can fail or finish without a frame, so a sleeping rank polls this often. */
  private static final long SLEEP_NANOS = 1_000_000;

  /** A full link does not wake its sender, and threads that share a rank do not wake each other. */
  private static final long NAP_NANOS = 20_000;

  /**
   * A carrier takes from the queue that it took from last, and a yield refills that very queue. So
   * virtual threads that only yield can starve one in another queue for ever, and must also nap.
   */
  private static final int VIRTUAL_YIELDS_PER_NAP = 64;

  /** So many looks for a frame take as long as a poll, and count as one. */
  private static final int LOOKS_PER_POLL = 48;

  final AdaptiveSpinning spinning;

  private final IdleStrategy strategy;
  private final ProgressLock lock;
  private final Network network;
  private final SendProtocol sendProtocol;
  private final WaitSampler sampler;
  private final Registry registry;
  private int virtualYields;

  Idler(
      IdleStrategy strategy,
      ProgressLock lock,
      Network network,
      SendProtocol sendProtocol,
      WaitSampler sampler,
      Registry registry) {
    this.strategy = strategy;
    this.lock = lock;
    this.network = network;
    this.sendProtocol = sendProtocol;
    this.sampler = sampler;
    this.registry = registry;
    spinning = new AdaptiveSpinning(strategy.spins());
  }

  /** For a call that waits. Returns the count of idle polls to pass next time. */
  int idle(int idlePolls, int looks) {
    if (idlePolls < spinning.limit()) {
      spinning.onSpin(idlePolls);
      network.spin(looks);
      return Math.min(idlePolls + 1 + looks / LOOKS_PER_POLL, strategy.spins());
    }
    return giveWay(Math.max(idlePolls, strategy.spins()));
  }

  /**
   * For a call that tests and returns. It yields if the rank is short of a core, or if the thread
   * is virtual, since nothing preempts those. To {@link AdaptiveSpinning}, a run of tests that find
   * nothing is one wait. Returns the count of such tests to pass next time.
   */
  @CompilationRoot
  int afterIdleTest(int idleTests) {
    boolean virtual = Thread.currentThread().isVirtual();
    if (virtual || strategy.spins() == 0) {
      boolean naps = virtual && ++virtualYields % VIRTUAL_YIELDS_PER_NAP == 0;
      pauseUnlocked(naps ? NAP_NANOS : 0);
      return 0;
    } else if (!strategy.adaptive() || lock.isShared()) {
      return 0;
    } else if (idleTests < spinning.limit()) {
      spinning.onSpin(idleTests);
      return idleTests + 1;
    } else if (idleTests > strategy.spins() && !spinning.isCoreShared()) {
      spinning.onLaterYield();
      return idleTests;
    }
    yieldFirst();
    return spinning.isCoreShared() ? 0 : strategy.spins() + 1;
  }

  @CompilationRoot
  private int giveWay(int idlePolls) {
    if (lock.isShared()) {
      spinning.stop();
      idleUnlocked(idlePolls);
    } else if (idlePolls == strategy.spins() && strategy.adaptive()) {
      yieldFirst();
    } else {
      spinning.onLaterYield();
      idleLocked(idlePolls);
    }
    return strategy.next(idlePolls);
  }

  private void yieldFirst() {
    long start = System.nanoTime();
    Thread.yield();
    spinning.onFirstYield(System.nanoTime() - start);
  }

  private void idleLocked(int idlePolls) {
    sampler.sampleIfRequested();
    if (strategy.yieldsAt(idlePolls)) {
      Thread.yield();
    } else if (Thread.currentThread().isVirtual()) {
      // A transport sleeps in a native call, which would keep the carrier from other threads.
      LockSupport.parkNanos(napNanos(idlePolls));
    } else {
      registry.add(Counter.SLEEPS, 1);
      network.await(sendProtocol.hasBacklog() ? napNanos(idlePolls) : SLEEP_NANOS);
    }
  }

  private void idleUnlocked(int idlePolls) {
    sampler.sampleIfRequested();
    pauseUnlocked(strategy.yieldsAt(idlePolls) ? 0 : napNanos(idlePolls));
  }

  /** A pause of 0 is a yield. */
  private void pauseUnlocked(long nanos) {
    int holds = lock.releaseAll();
    if (nanos == 0) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(nanos);
    }
    lock.reacquire(holds);
  }

  private long napNanos(int idlePolls) {
    return Math.min(SLEEP_NANOS, NAP_NANOS * (1 + strategy.sleepsAt(idlePolls) / 8));
  }
}
