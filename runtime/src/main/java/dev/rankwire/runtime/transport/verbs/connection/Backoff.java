package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Pauses that grow, between tries at something that ends by a deadline or with its link. */
final class Backoff {
  private static final long FIRST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 20_000_000;

  private final long deadline;
  private final BooleanSupplier wanted;
  private long pause = FIRST_PAUSE_NANOS;
  private boolean late;

  Backoff(Duration patience, BooleanSupplier wanted) {
    this.deadline = System.nanoTime() + patience.toNanos();
    this.wanted = wanted;
  }

  /**
   * Pauses, and says whether to try again. One try starts after the deadline, so that a pause of
   * this JVM cannot pass for the network's silence.
   */
  boolean awaitNext() {
    if (late || !wanted.getAsBoolean()) {
      return false;
    }
    LockSupport.parkNanos(pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
    late = System.nanoTime() - deadline > 0;
    return true;
  }

  /**
   * For a call that needs a RoCE peer's MAC address. The kernel gives a neighbour one second to
   * answer, which a busy network may miss.
   */
  void whileUnresolved(Runnable call) {
    while (true) {
      try {
        call.run();
        return;
      } catch (VerbsException e) {
        if (!e.isTimeOut() || !awaitNext()) {
          throw e;
        }
      }
    }
  }
}
