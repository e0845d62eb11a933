package dev.rankwire.cli.logs;

import dev.rankwire.pmi.protocol.RestartMarker;
import java.io.IOException;
import java.time.Instant;
import java.util.OptionalInt;

/**
 * Picks one attempt's lines from the log of a pod that restarts in place. That takes a first
 * reading, since the kubelet may have dropped the log's start, and markers with it.
 */
final class AttemptLines {
  private Instant after = Instant.MIN;
  private Instant before = Instant.MAX;
  private long toSkip;
  private boolean found = true;

  private AttemptLines() {}

  static AttemptLines all() {
    return new AttemptLines();
  }

  /**
   * Reads the whole log.
   *
   * @param unmarked the attempt whose lines they are if the log has no marker
   * @param tail how many of the attempt's last lines are wanted; all if negative
   */
  static AttemptLines scan(LogReader log, int attempt, int unmarked, int tail) throws IOException {
    AttemptLines lines = new AttemptLines();
    int current = unmarked;
    boolean marked = false;
    long count = 0;
    for (LogLine line = log.next(); line != null; line = log.next()) {
      OptionalInt next = RestartMarker.attemptAfter(line.text());
      if (next.isEmpty()) {
        count++;
        continue;
      }
      // A pod goes through every attempt in turn.
      current = marked ? current : next.getAsInt() - 1;
      marked = true;
      if (next.getAsInt() > attempt) {
        lines.before = line.time();
        break;
      }
      current = next.getAsInt();
      lines.after = line.time();
      count = 0;
    }
    lines.found = current == attempt;
    lines.toSkip = !lines.found ? count : tail < 0 ? 0 : count - tail;
    return lines;
  }

  /** Whether the log has a part of that attempt, even an empty one. */
  boolean isFound() {
    return found;
  }

  /** Takes the later attempts' lines too, with their markers. */
  AttemptLines andLater() {
    before = Instant.MAX;
    return this;
  }

  /** To be asked once about each line of the whole log, in order. */
  boolean wants(LogLine line) {
    return line.time().isAfter(after) && line.time().isBefore(before) && toSkip-- <= 0;
  }
}
