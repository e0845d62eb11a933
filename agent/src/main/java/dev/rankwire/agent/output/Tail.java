package dev.rankwire.agent.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The last things that a process wrote, on either stream. */
public final class Tail {
  private static final int MAX_BYTES = 4096;
  private static final int MAX_LINES = 20;

  private final byte[] bytes = new byte[MAX_BYTES];
  private final CountDownLatch openStreams = new CountDownLatch(2);
  private int size;

  void streamEnded() {
    openStreams.countDown();
  }

  /** Waits at most so long for both streams to end and be written out. */
  void awaitEnd(Duration limit) throws InterruptedException {
    var _ = openStreams.await(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** The text once both streams have ended, or as it is after {@code limit}. */
  public String finalText(Duration limit) {
    try {
      awaitEnd(limit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return text();
  }

  synchronized void add(byte[] more, int length) {
    int taken = Math.min(length, MAX_BYTES);
    int kept = Math.min(size, MAX_BYTES - taken);
    System.arraycopy(bytes, size - kept, bytes, 0, kept);
    System.arraycopy(more, length - taken, bytes, kept, taken);
    size = kept + taken;
  }

  private synchronized String text() {
    return new String(bytes, 0, size, UTF_8);
  }

  public List<String> lines() {
    List<String> lines = text().lines().toList();
    return lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size());
  }
}
