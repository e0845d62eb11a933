package dev.rankwire.agent.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** The last things that a process wrote, on either stream. */
public final class Tail {
  private static final int MAX_BYTES = 4096;
  private static final int MAX_LINES = 20;

  private final byte[] bytes = new byte[MAX_BYTES];
  private int size;

  synchronized void add(byte[] more, int length) {
    int taken = Math.min(length, MAX_BYTES);
    int kept = Math.min(size, MAX_BYTES - taken);
    System.arraycopy(bytes, size - kept, bytes, 0, kept);
    System.arraycopy(more, length - taken, bytes, kept, taken);
    size = kept + taken;
  }

  public synchronized List<String> lines() {
    List<String> lines = new String(bytes, 0, size, UTF_8).lines().toList();
    return lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size());
  }
}
