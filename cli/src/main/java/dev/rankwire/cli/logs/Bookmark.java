package dev.rankwire.cli.logs;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * How far a log has been read. The kubelet can only start again at a whole second, so a second
 * request repeats some lines, and several lines may have one time.
 */
final class Bookmark {
  private @Nullable Instant latest;
  private int linesAtLatest;
  private int repeatsLeft;
  private boolean catchingUp;

  /** Starts another reading, and returns the time to ask for, or null for the first. */
  @Nullable Instant rewind() {
    catchingUp = true;
    repeatsLeft = linesAtLatest;
    return latest == null ? null : latest.truncatedTo(ChronoUnit.SECONDS);
  }

  /** Whether the next line of this reading, which has this time, was in no earlier one. */
  boolean isNew(Instant time) {
    int order = latest == null ? 1 : time.compareTo(latest);
    if (catchingUp && (order < 0 || (order == 0 && repeatsLeft-- > 0))) {
      return false;
    }
    catchingUp = false;
    if (order > 0) {
      latest = time;
      linesAtLatest = 1;
    } else if (order == 0) {
      linesAtLatest++;
    }
    return true;
  }
}
