package dev.rankwire.agent.pmix;

import dev.rankwire.agent.EventLoop;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Repeats a look-up with growing pauses, since keys and names tell nobody when they appear. A start
 * needs no pause, because its fences are barriers.
 */
final class Poll {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(100);

  private final EventLoop loop;
  private final long start;
  private final int timeoutSeconds;
  private final Consumer<Poll> attempt;
  private final Runnable onTimeout;
  private Duration pause = Duration.ZERO;

  private Poll(EventLoop loop, int timeoutSeconds, Consumer<Poll> attempt, Runnable onTimeout) {
    this.loop = loop;
    this.timeoutSeconds = timeoutSeconds;
    this.attempt = attempt;
    this.onTimeout = onTimeout;
    start = loop.nanoTime();
  }

  /** Makes the first attempt, which calls {@link #again} if it fails. A time-out of 0 is none. */
  static void start(
      EventLoop loop, int timeoutSeconds, Consumer<Poll> attempt, Runnable onTimeout) {
    attempt.accept(new Poll(loop, timeoutSeconds, attempt, onTimeout));
  }

  boolean isFirst() {
    return pause.isZero();
  }

  void again() {
    if (timeoutSeconds > 0
        && Duration.ofNanos(loop.nanoTime() - start).toSeconds() >= timeoutSeconds) {
      onTimeout.run();
      return;
    }
    Duration longer = pause.plus(Duration.ofNanos(pause.toNanos() / 4)).plus(FIRST_PAUSE);
    pause = longer.compareTo(LONGEST_PAUSE) < 0 ? longer : LONGEST_PAUSE;
    loop.after(pause, () -> attempt.accept(this));
  }
}
