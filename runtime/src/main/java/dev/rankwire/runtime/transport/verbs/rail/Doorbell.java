package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.FlushTimer;
import dev.rankwire.runtime.transport.verbs.ibv.Device;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives a rail's work requests to its device. Each call costs a write to the device's registers, so
 * a burst of short requests for one queue is chained. A chain is posted when it is full, when any
 * other request is, at the next poll, or by a timer if the rank has left MPI.
 *
 * <p>The timer's thread shares only the chain, under this object's lock. A request that is not
 * chained takes no lock.
 */
public final class Doorbell implements AutoCloseable {
  private static final int MAX_CHAIN = 16;

  /** So many requests go at once before a run of them counts as a burst. */
  private static final int UNHELD_REQUESTS = 2;

  /** A pause of this part of the delay ends a burst. */
  private static final int GAPS_PER_DELAY = 50;

  private final Registry registry;
  private final SendRequest[] chain = new SendRequest[MAX_CHAIN];
  private final long maxGapNanos;
  private final FlushTimer timer;

  /** The queue that the chain is for, or null while there is no chain. */
  private @Nullable SendQueue chained;

  private int length;

  // How far the chain has been posted, in how many calls, and why the device refused it.
  private int posted;
  private int calls;
  private @Nullable VerbsException refusal;

  private @Nullable SendQueue burstQueue;
  private int burstLength;
  private long lastRequestAt;
  private boolean moreExpected;

  Doorbell(Device device, Registry registry) {
    this.registry = registry;
    Arrays.setAll(chain, _ -> new SendRequest(device));
    long delay = TimeUnit.MICROSECONDS.toNanos(registry.number(Setting.VERBS_DOORBELL_DELAY));
    maxGapNanos = delay / GAPS_PER_DELAY;
    timer = new FlushTimer("rankwire-verbs-doorbell", delay, this::postChain);
  }

  /** Posts the chain, if there is one. */
  public void ring() {
    if (chained != null) {
      endBurst();
      finishChain(chained);
    }
  }

  /** The next request may be an answer that a peer waits for. */
  public void endBurst() {
    burstLength = 0;
    moreExpected = false;
  }

  /** Says that the queue's next request is short and not urgent. Returns whether it may wait. */
  boolean expectMore(SendQueue queue) {
    if (burstQueue != queue) {
      burstQueue = queue;
      burstLength = 0;
    } else if (burstLength > 0 && System.nanoTime() - lastRequestAt >= maxGapNanos) {
      burstLength = 0;
    }
    moreExpected = true;
    return burstLength == UNHELD_REQUESTS;
  }

  boolean holds(SendQueue queue) {
    return chained == queue;
  }

  /** The request to fill in, and then to {@link #post} or {@link #chain}. */
  SendRequest requestFor(SendQueue queue) {
    if (chained != null && chained != queue) {
      finishChain(chained);
    }
    return chain[length];
  }

  /** Posts the request now, unless it continues a burst. */
  void post(SendQueue queue) {
    boolean inBurst = moreExpected && burstQueue == queue;
    moreExpected = false;
    if (inBurst && burstLength == UNHELD_REQUESTS) {
      chain(queue);
      timer.keepRunning();
    } else {
      postNow(queue);
      burstLength = inBurst ? burstLength + 1 : 0;
    }
    if (inBurst) {
      lastRequestAt = System.nanoTime();
    }
  }

  /** Adds the request to the chain, which the caller must see posted. */
  void chain(SendQueue queue) {
    synchronized (this) {
      chained = queue;
      length++;
    }
    if (length == MAX_CHAIN) {
      finishChain(queue);
    }
  }

  /** Drops what is chained for a queue that has stopped. */
  synchronized void forget(SendQueue queue) {
    if (chained == queue) {
      clear();
    }
  }

  @Override
  public void close() {
    timer.close();
  }

  private void postNow(SendQueue queue) {
    if (chained != null) {
      chain(queue);
      if (chained != null) {
        finishChain(queue);
      }
      return;
    }
    registry.add(Counter.VERBS_DOORBELLS, 1);
    try {
      chain[0].chainTo(null);
      chain[0].postChain(queue.queuePair);
    } catch (VerbsException e) {
      queue.fail(e.toString());
    }
  }

  private void finishChain(SendQueue queue) {
    VerbsException refused;
    synchronized (this) {
      postChain();
      refused = refusal;
      clear();
    }
    if (refused != null) {
      queue.fail(refused.toString());
    }
  }

  private void clear() {
    registry.add(Counter.VERBS_DOORBELLS, calls);
    chained = null;
    refusal = null;
    length = 0;
    posted = 0;
    calls = 0;
  }

  private synchronized void postChain() {
    if (chained == null || posted == length || refusal != null) {
      return;
    }
    for (int i = posted; i < length; i++) {
      chain[i].chainTo(i + 1 < length ? chain[i + 1] : null);
    }
    calls++;
    try {
      chain[posted].postChain(chained.queuePair);
    } catch (VerbsException e) {
      refusal = e;
    }
    posted = length;
  }
}
