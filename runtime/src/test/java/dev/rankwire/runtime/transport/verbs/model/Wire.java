package dev.rankwire.runtime.transport.verbs.model;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Moves the work of all queue pairs along, in turns. Each poll of a completion queue takes a turn,
 * and a thread takes turns while nobody polls, since cards work by themselves.
 */
final class Wire {
  private static final long QUIET_NANOS = 50_000;

  long turn;

  /** Read without the lock. */
  volatile boolean busy;

  volatile boolean paused;

  private final ModelFabric fabric;
  private final Set<ModelQueuePair> scheduled = new LinkedHashSet<>();
  private final Thread thread = Thread.ofPlatform().daemon().name("wire").unstarted(this::run);

  Wire(ModelFabric fabric) {
    this.fabric = fabric;
  }

  void start() {
    thread.start();
  }

  void stop() {
    paused = true;
    thread.interrupt();
  }

  void schedule(ModelQueuePair pair) {
    scheduled.add(pair);
    if (!busy) {
      busy = true;
      LockSupport.unpark(thread);
    }
  }

  void takeTurn() {
    if (paused || !busy) {
      return;
    }
    turn++;
    fabric.faults.onTurn(turn);
    for (ModelQueuePair pair : List.copyOf(scheduled)) {
      if (!pair.destroyed) {
        pair.requester.advance(fabric.random);
        pair.responder.advance(fabric.random);
      }
      if (pair.destroyed || (pair.requester.isIdle() && pair.responder.isIdle())) {
        scheduled.remove(pair);
      }
    }
    busy = !scheduled.isEmpty();
  }

  /** Deregistration waits for what the card has accepted. */
  void placeWritesTo(PinnedRegion region) {
    for (ModelQueuePair pair : scheduled) {
      pair.responder.placeIfAnyGoTo(region);
    }
  }

  private void run() {
    long seen = 0;
    while (!thread.isInterrupted()) {
      LockSupport.parkNanos(busy ? QUIET_NANOS : Long.MAX_VALUE);
      fabric.lock.lock();
      try {
        for (int left = turn == seen ? 4 : 0; left > 0; left--) {
          takeTurn();
        }
        seen = turn;
      } catch (RuntimeException | Error e) {
        fabric.record(e);
      } finally {
        fabric.lock.unlock();
      }
    }
  }
}
