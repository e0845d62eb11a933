package dev.rankwire.agent.output;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.WriteError;
import org.jspecify.annotations.Nullable;

/** A file, pipe or terminal that many writers share, without two of them ever sharing a line. */
final class LineSink {
  private static final byte[] LINE_FEED = {'\n'};

  private @Nullable Object midLine;

  /** Returns why it failed, or null. Waits for a slow reader. */
  synchronized @Nullable WriteError write(
      Object writer, Descriptor stream, byte[] bytes, int length) {
    if (midLine != null && !midLine.equals(writer)) {
      stream.write(LINE_FEED, 1);
    }
    midLine = bytes[length - 1] == '\n' ? null : writer;
    return stream.tryWrite(bytes, length);
  }

  /** Ends the line that a writer has left open, if any. */
  synchronized void endLine(Descriptor stream) {
    if (midLine != null) {
      stream.write(LINE_FEED, 1);
      midLine = null;
    }
  }
}
