package dev.rankwire.cli.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.cli.cluster.RankPod;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Splits a log that has the kubelet's timestamps into lines. */
final class LogReader {
  /** Twice the agent's own limit. A longer line comes in pieces. */
  private static final int MAX_LINE_BYTES = 2 << 20;

  private final RankPod pod;
  private final InputStream log;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final boolean complete;
  private Instant time = Instant.EPOCH;

  /** If the log is not {@code complete}, an unfinished last line is left for the next reader. */
  LogReader(RankPod pod, InputStream log, boolean complete) {
    this.pod = pod;
    this.log = new BufferedInputStream(log);
    this.complete = complete;
  }

  /** Null at the end. */
  @Nullable LogLine next() throws IOException {
    line.reset();
    int read = 0;
    while (line.size() < MAX_LINE_BYTES && (read = log.read()) >= 0 && read != '\n') {
      line.write(read);
    }
    if (read < 0 && (line.size() == 0 || !complete)) {
      return null;
    }
    String text = line.toString(ISO_8859_1);
    int space = text.indexOf(' ');
    try {
      time = Instant.parse(text.substring(0, Math.max(0, space)));
      return new LogLine(pod, time, text.substring(space + 1));
    } catch (DateTimeParseException e) {
      // The rest of a long line, or the kubelet's own complaint.
      return new LogLine(pod, time, text);
    }
  }
}
