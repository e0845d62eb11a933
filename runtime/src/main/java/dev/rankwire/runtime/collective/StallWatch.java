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
 * never match. Time decides only when to ask, so a slow peer is never taken for a wrong one.
 */
final class StallWatch {
  private static final long FIRST_DELAY_NANOS = Duration.ofMillis(200).toNanos();
  private static final long LONGEST_DELAY_NANOS = Duration.ofSeconds(5).toNanos();

  /** A power of two. Most waits are over before this many polls, and never read the clock. */
  private static final int POLLS_PER_LOOK = 32;

  private final Messenger messenger;
  private int polls;

  /** 0 until the first look at a transfer. */
  private long delay;

  private long askAt;
  private @Nullable Query inquiry;

  StallWatch(Messenger messenger) {
    this.messenger = messenger;
  }

  /** For each poll in which the transfer is not done. A {@code suspect} run asks at once. */
  void look(Transfer transfer, Step step, int tag, int run, boolean suspect) {
    if (inquiry != null) {
      if (inquiry.isAnswered()) {
        if (inquiry.willNeverMatch()) {
          messenger.cancel(transfer);
        }
        withdraw();
        waitFor(Math.min(2 * delay, LONGEST_DELAY_NANOS));
      }
    } else if (suspect && delay == 0) {
      waitFor(FIRST_DELAY_NANOS / 2);
      ask(step, tag, run);
    } else if ((++polls & (POLLS_PER_LOOK - 1)) == 0) {
      if (delay == 0) {
        waitFor(FIRST_DELAY_NANOS);
      } else if (System.nanoTime() - askAt >= 0) {
        ask(step, tag, run);
      }
    }
  }

  /** The transfer is done. */
  void reset() {
    polls = 0;
    delay = 0;
    withdraw();
  }

  private void waitFor(long nanos) {
    delay = nanos;
    askAt = System.nanoTime() + nanos;
  }

  private void ask(Step step, int tag, int run) {
    boolean sends = step.action == Step.Action.SEND;
    var subject = new MatchQueries.Subject(step.communicator.rank(), tag, run, step.digest, sends);
    inquiry = messenger.matchQueries().ask(step.communicator, step.peer, subject);
  }

  private void withdraw() {
    if (inquiry != null) {
      messenger.matchQueries().release(inquiry);
      inquiry = null;
    }
  }
}
