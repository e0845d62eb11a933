package dev.rankwire.agent.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;

/** Lets a transfer connect again for as long as it gets further, and for a while after that. */
public final class Retries {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  private final String peer;
  private final Duration limit;
  private long furthest = -1;
  private Instant stuckSince = Instant.MIN;
  private Duration pause = FIRST_PAUSE;

  /** {@code peer} names the other end for the user. */
  public Retries(String peer, Duration limit) {
    this.peer = peer;
    this.limit = limit;
  }

  /** Returns when it is time for the next try, or throws if there is to be none. */
  public void after(IOException failure, long offset) throws IOException {
    if (failure instanceof TransferException) {
      throw failure;
    } else if (offset > furthest) {
      furthest = offset;
      stuckSince = Instant.now();
      pause = FIRST_PAUSE;
    } else if (Instant.now().isAfter(stuckSince.plus(limit))) {
      throw new TransferException(
          "no connection to %s has worked for %d s: %s"
              .formatted(peer, limit.toSeconds(), TransferException.reasonOf(failure)));
    }
    try {
      Thread.sleep(pause);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
    pause =
        pause.multipliedBy(2).compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : LONGEST_PAUSE;
  }
}
