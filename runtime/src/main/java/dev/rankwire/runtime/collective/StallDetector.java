package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.messaging.MatchQueries;
import dev.rankwire.runtime.messaging.MatchQueries.Query;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Transfer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Watches the transfer that a collective waits for, and cancels it if its peer says that it will
 * never match. Time decides only when to send the query, so a slow peer is never taken for one with
 * other arguments.
 */
final class StallDetector {
  private static final long FIRST_DELAY_NANOS = Duration.ofMillis(200).toNanos();
  private static final long LONGEST_DELAY_NANOS = Duration.ofSeconds(5).toNanos();

  /** A power of two. Most waits are over before this many polls, and never read the clock. */
  private static final int POLLS_PER_CLOCK_READ = 32;

  private final Messenger messenger;
  private int polls;

  /** In nanoseconds, and 0 until the clock is first read for a transfer. */
  private long delay;

  private long nextQueryAt;
  private @Nullable Query query;

  StallDetector(Messenger messenger) {
    this.messenger = messenger;
  }

  /**
   * Called for each poll in which the transfer is not done. A collective that has {@code failed}
   * already asks its peer at once.
   */
  void onPoll(Transfer transfer, Step step, int tag, int run, boolean failed) {
    if (query != null) {
      if (query.isAnswered()) {
        if (query.willNeverMatch()) {
          messenger.cancel(transfer);
        }
        releaseQuery();
        scheduleQuery(Math.min(2 * delay, LONGEST_DELAY_NANOS));
      }
    } else if (failed && delay == 0) {
      scheduleQuery(FIRST_DELAY_NANOS / 2);
      ask(step, tag, run);
    } else if ((++polls & (POLLS_PER_CLOCK_READ - 1)) == 0) {
      if (delay == 0) {
        scheduleQuery(FIRST_DELAY_NANOS);
      } else if (System.nanoTime() - nextQueryAt >= 0) {
        ask(step, tag, run);
      }
    }
  }

  /** The transfer is done. */
  void reset() {
    polls = 0;
    delay = 0;
    releaseQuery();
  }

  private void scheduleQuery(long nanos) {
    delay = nanos;
    nextQueryAt = System.nanoTime() + nanos;
  }

  private void ask(Step step, int tag, int run) {
    boolean sends = step.action == Step.Action.SEND;
    var subject = new MatchQueries.Subject(step.communicator.rank(), tag, run, step.digest, sends);
    query = messenger.matchQueries().ask(step.communicator, step.peer, subject);
  }

  private void releaseQuery() {
    if (query != null) {
      messenger.matchQueries().release(query);
      query = null;
    }
  }
}
