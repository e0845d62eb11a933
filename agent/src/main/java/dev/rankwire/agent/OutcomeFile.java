package dev.rankwire.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.PodOutcome;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** The pod's termination message. It is a mount point, so it cannot be replaced by a rename. */
final class OutcomeFile {
  private OutcomeFile() {}

  /** Never empties the file first: the agent may be killed, or the file read, at that moment. */
  static void write(Path path, PodOutcome outcome) {
    write(path, outcome.encode().getBytes(UTF_8));
  }

  /** So that an earlier attempt's outcome does not explain the end of a later one. */
  static void clear(Path path) {
    write(path, new byte[0]);
  }

  private static void write(Path path, byte[] bytes) {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.write(bytes);
      file.setLength(bytes.length);
    } catch (IOException e) {
      // The exit status and the log still tell the outcome.
    }
  }
}
